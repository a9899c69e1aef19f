package io.toolgate.store.redis;

import io.toolgate.time.SteadyClock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Follows Redis's clock, so that a script can be told when that has just been set. */
final class RedisClock {
  private final @Nullable InstantSource replacement;
  private volatile @Nullable SteadyClock steady;
  private volatile long offset;

  /** With a {@code replacement}, scripts use it in place of Redis's clock. */
  RedisClock(@Nullable InstantSource replacement) {
    this.replacement = replacement;
    this.steady = replacement == null ? null : new SteadyClock(replacement);
  }

  /** Learns from a reply that has just come, unless it was so slow as to look like a step. */
  void observe(long redisMillis, long sentNanos) {
    if (elapsed() - TimeUnit.NANOSECONDS.toMillis(sentNanos) > SteadyClock.STEP_MILLIS / 2) {
      return;
    }
    offset = redisMillis - elapsed();
    if (steady == null) {
      steady = new SteadyClock(() -> Instant.ofEpochMilli(elapsed() + offset));
    }
  }

  /**
   * The arguments that the prelude reads.
   *
   * @param shown what Redis's clock shows now, as far as the connection knows
   */
  List<String> arguments(long giveUpAt, long shown) {
    SteadyClock known = steady;
    long unstepped = known == null ? 0 : known.millis();
    long wall = replacement == null ? shown : replacement.millis();
    boolean ahead = known != null && wall - unstepped > SteadyClock.STEP_MILLIS;
    return List.of(
        Long.toString(giveUpAt),
        replacement == null ? "" : Long.toString(wall),
        Long.toString(unstepped),
        ahead ? "1" : "");
  }

  private static long elapsed() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
