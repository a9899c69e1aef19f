package io.toolgate.nativeimage;

import org.graalvm.nativeimage.RuntimeOptions;

/**
 * How large the native binary's young generation may grow in each part of a process's life. Left to
 * itself it would reach hundreds of megabytes. {@code -Xmn} overrides all of these.
 */
public enum YoungGeneration {
  /** Reading a large policy builds many objects that last, and each collection copies them. */
  READING_FILES(64),

  /** Whatever start-up touches stays resident while the gateway is idle. */
  STARTING(10),

  /** The collector grows into this only under load. More buys little speed. */
  SERVING(20);

  private static volatile boolean ours;

  private final long bytes;

  YoungGeneration(long mebibytes) {
    bytes = mebibytes << 20;
  }

  /** Until this is called, as on a JVM, {@link #apply} does nothing. */
  static void takeCharge() {
    ours = true;
    READING_FILES.apply();
  }

  public void apply() {
    if (ours) {
      RuntimeOptions.set(
          VmOptions.YOUNG_SIZE, Math.min(bytes, Runtime.getRuntime().maxMemory() / 4));
    }
  }
}
