package io.toolgate.upstream.bridge;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Spaces out the attempts to start a server that keeps failing. The first retry is free. */
final class Backoff {
  private static final Duration FIRST = Duration.ofMillis(250);
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private final LongSupplier nanoTime;
  private Duration next = Duration.ZERO;
  private long notBeforeNanos;

  Backoff(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    notBeforeNanos = nanoTime.getAsLong();
  }

  /** Attempts that were made together and fail together count once. */
  void failed() {
    if (remaining().isZero()) {
      notBeforeNanos = nanoTime.getAsLong() + next.toNanos();
      Duration doubled = next.isZero() ? FIRST : next.multipliedBy(2);
      next = doubled.compareTo(LONGEST) < 0 ? doubled : LONGEST;
    }
  }

  void succeeded() {
    next = Duration.ZERO;
    notBeforeNanos = nanoTime.getAsLong();
  }

  Duration remaining() {
    return Duration.ofNanos(Math.max(0, notBeforeNanos - nanoTime.getAsLong()));
  }
}
