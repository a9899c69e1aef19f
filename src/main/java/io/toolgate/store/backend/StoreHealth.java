package io.toolgate.store.backend;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.toolgate.limit.StoreUnavailableException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/** Whether the store's last operation worked: a gauge, a counter and a log line for each outage. */
public final class StoreHealth {
  private static final Logger LOG = Logger.getLogger(StoreHealth.class);

  private final AtomicBoolean up = new AtomicBoolean(true);
  private final Counter failures;

  /** A Redis that can be read but not written goes up and down many times a second. */
  private volatile long quietUntil = System.nanoTime();

  private volatile boolean outageLogged;
  private volatile boolean logs = true;

  /** The {@code kind} is {@code local} or {@code redis}. */
  public StoreHealth(String kind, MeterRegistry meters) {
    Gauge.builder("toolgate.store.up", up, state -> state.get() ? 1 : 0)
        .description("1 while the state store answers")
        .tag("store", kind)
        .register(meters);
    failures =
        Counter.builder("toolgate.store.failures")
            .description("Operations that the state store failed or did not answer in time")
            .tag("store", kind)
            .register(meters);
  }

  /** For a command, which reports a failure itself. */
  public StoreHealth withoutLogging() {
    logs = false;
    return this;
  }

  public boolean isUp() {
    return up.get();
  }

  public void succeeded() {
    if (!up.get() && up.compareAndSet(false, true) && outageLogged) {
      outageLogged = false;
      LOG.info("the state store is available again");
    }
  }

  public void failed(StoreUnavailableException failure) {
    failures.increment();
    up.set(false);
    if (logs && !outageLogged && System.nanoTime() - quietUntil >= 0) {
      outageLogged = true;
      quietUntil = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
      LOG.warn("the state store is unavailable: " + failure.detail());
    }
  }
}
