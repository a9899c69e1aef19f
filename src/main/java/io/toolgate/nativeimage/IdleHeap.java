package io.toolgate.nativeimage;

import io.vertx.core.Vertx;
import java.lang.ref.WeakReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.graalvm.nativeimage.RuntimeOptions;

/**
 * Gives garbage back to the system while little goes on. The binary collects only when its young
 * generation is full, so at rest it would keep all of that, and whatever the last load left.
 */
public final class IdleHeap {
  private static final long LOOK_MILLIS = 1000;
  private static final int QUIET_LOOKS = 3;
  private static final long QUIET_BYTES_PER_LOOK = 1 << 20;
  private static final long WORTH_COLLECTING_BYTES = 1 << 20;

  /** A collection stops every thread, so these take a thousandth of the time at most. */
  private static final int SPACING = 1000;

  private final LongSupplier usedBytes;
  private final LongSupplier nanos;
  private final BooleanSupplier wasCollected;
  private final Runnable collect;
  private long usedAtLastLook;
  private long usedAfterCollecting;
  private long notBefore;
  private int quietLooks;

  /** {@code wasCollected} tells of any collection since it was last asked. */
  IdleHeap(
      LongSupplier usedBytes, LongSupplier nanos, BooleanSupplier wasCollected, Runnable collect) {
    this.wasCollected = wasCollected;
    this.usedBytes = usedBytes;
    this.nanos = nanos;
    this.collect = collect;
    usedAtLastLook = usedBytes.getAsLong();
    notBefore = nanos.getAsLong();
  }

  /** Does nothing in a JVM, which has options of its own for this. */
  public static void watch(Vertx vertx) {
    if (NativeImage.isRunning()) {
      Runtime runtime = Runtime.getRuntime();
      var heap =
          new IdleHeap(
              () -> runtime.totalMemory() - runtime.freeMemory(),
              System::nanoTime,
              new Canary()::hasDied,
              IdleHeap::collectAndRelease);
      vertx.setPeriodic(LOOK_MILLIS, tick -> heap.look());
    }
  }

  /** Under load, free memory is better kept: mapping it anew after each collection is slow. */
  private static void collectAndRelease() {
    RuntimeOptions.set("MaxHeapFree", 1L);
    System.gc();
    RuntimeOptions.set("MaxHeapFree", 0L);
  }

  void look() {
    long used = usedBytes.getAsLong();
    long growth = used - usedAtLastLook;
    usedAtLastLook = used;
    boolean quiet = !wasCollected.getAsBoolean() && growth < QUIET_BYTES_PER_LOOK;
    quietLooks = quiet ? Math.min(quietLooks + 1, QUIET_LOOKS) : 0;
    long began = nanos.getAsLong();
    if (quietLooks == QUIET_LOOKS
        && Math.abs(used - usedAfterCollecting) >= WORTH_COLLECTING_BYTES
        && began - notBefore >= 0) {
      collect.run();
      notBefore = began + SPACING * (nanos.getAsLong() - began);
      usedAfterCollecting = usedBytes.getAsLong();
      usedAtLastLook = usedAfterCollecting;
    }
  }

  /** A young object that nothing holds, so any collection takes it. */
  private static final class Canary {
    private WeakReference<Object> bird = new WeakReference<>(new Object());

    boolean hasDied() {
      boolean died = bird.refersTo(null);
      bird = new WeakReference<>(new Object());
      return died;
    }
  }
}
