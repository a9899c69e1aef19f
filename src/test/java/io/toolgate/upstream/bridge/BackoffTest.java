package io.toolgate.upstream.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private final AtomicLong nanos = new AtomicLong();
  private final Backoff backoff = new Backoff(nanos::get);

  @Test
  void doublesUpToHalfAMinuteUntilASuccess() {
    List<Long> delays = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      nanos.addAndGet(backoff.remaining().toNanos());
      backoff.failed();
      delays.add(backoff.remaining().toMillis());
    }
    assertThat(delays)
        .containsExactly(0L, 250L, 500L, 1000L, 2000L, 4000L, 8000L, 16_000L, 30_000L, 30_000L);

    backoff.succeeded();

    assertThat(backoff.remaining()).isZero();
  }

  @Test
  void failuresDuringOneDelayCountOnce() {
    for (int i = 0; i < 30; i++) {
      backoff.failed();
    }
    assertThat(backoff.remaining()).hasMillis(250);
  }
}
