package io.toolgate.admin.api;

import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A costly result that open consoles share. It is kept for twenty times as long as it took, so that
 * however many ask, and however large the audit log is, they use a twentieth of one core.
 */
final class SharedWork<T> {
  private static final int REST_FACTOR = 19;

  private final InstantSource time;
  private @Nullable Future<T> latest;
  private Instant goodUntil = Instant.MIN;

  SharedWork(InstantSource time) {
    this.time = time;
  }

  synchronized Future<T> get(Supplier<Future<T>> work) {
    Instant start = time.instant();
    if (latest == null || !start.isBefore(goodUntil)) {
      Future<T> started = work.get();
      goodUntil = Instant.MAX;
      latest = started.andThen(result -> finished(start, result.succeeded()));
    }
    return latest;
  }

  private synchronized void finished(Instant start, boolean succeeded) {
    Instant end = time.instant();
    goodUntil = succeeded ? end.plus(Duration.between(start, end).multipliedBy(REST_FACTOR)) : end;
  }
}
