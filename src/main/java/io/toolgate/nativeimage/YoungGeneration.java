package io.toolgate.nativeimage;

import java.util.Set;

/**
 * How large the native binary's young generation may grow, unless {@code -Xmn} says. Left to itself
 * it would reach hundreds of megabytes, and it cannot be changed once the process has started.
 */
final class YoungGeneration {
  private static final Set<String> SERVING_COMMANDS = Set.of("run", "demo", "console");

  /** A call's garbage dies young. More would stay resident, for a few percent of speed. */
  private static final long WHILE_SERVING = 18L << 20;

  /**
   * Every collection is a full one once the heap has no room for two young generations, so a small
   * heap under load needs a small one.
   */
  private static final int PARTS_OF_HEAP_WHILE_SERVING = 20;

  /** Reading a large file builds many objects that last, and each collection copies them. */
  private static final long OTHERWISE = 64L << 20;

  private YoungGeneration() {}

  static long bytesFor(String[] args, long maxHeapBytes) {
    return serves(args)
        ? Math.min(WHILE_SERVING, maxHeapBytes / PARTS_OF_HEAP_WHILE_SERVING)
        : Math.min(OTHERWISE, maxHeapBytes / 4);
  }

  static boolean serves(String[] args) {
    return args.length > 0 && SERVING_COMMANDS.contains(args[0]);
  }
}
