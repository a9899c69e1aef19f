package io.toolgate.config;

import io.toolgate.document.InvalidFileException;
import io.toolgate.document.Node;
import io.toolgate.document.Position;
import io.toolgate.nativeimage.NativeImage;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a reload that the heap has no room for. Trying and catching the error would not do: any
 * thread may be the one that runs out, and that ends the process. The costs were measured on
 * policies of several shapes, and rounded up.
 */
final class Headroom {
  private static final int BYTES_PER_CHARACTER = 4;
  private static final int BYTES_PER_PARSED_NODE = 150;
  private static final long BYTES_PER_COMPILED_NODE = 60;
  private static final long BYTES_PER_ENTRY = 700;
  private static final int SPARE_PART_OF_HEAP = 16;

  private final @Nullable LongConsumer claim;
  private boolean lacking;
  private long claimed;
  private long lastNeeded;

  /**
   * @param claim told what a large file is about to take. Null for the first load, which does not
   *     check: it has nothing to fall back on, and nobody to disturb.
   */
  Headroom(@Nullable LongConsumer claim) {
    this.claim = claim;
  }

  /** What the latest step was reckoned to take. */
  long lastNeeded() {
    return lastNeeded;
  }

  boolean wasLacking() {
    return lacking;
  }

  /** For JSON that is read without building a tree. */
  void requireToRead(Path file, long size) {
    require(file, size * BYTES_PER_CHARACTER);
  }

  void requireToParse(Path file, byte[] text) {
    long nodes = 0;
    for (byte next : text) {
      nodes += ":,-[{".indexOf(next) < 0 ? 0 : 1;
    }
    require(file, (long) text.length * BYTES_PER_CHARACTER + nodes * BYTES_PER_PARSED_NODE);
  }

  void requireToCompile(Path file, Node policy) {
    require(file, compiledBytes(policy, 0));
  }

  /** An alias counts wherever it is used. Tools, resources and prompts are two levels down. */
  private static long compiledBytes(Node node, int depth) {
    long bytes = BYTES_PER_COMPILED_NODE + (depth == 2 ? BYTES_PER_ENTRY : 0);
    if (node instanceof Node.Mapping mapping) {
      for (Node.Entry entry : mapping.entries()) {
        bytes += BYTES_PER_COMPILED_NODE + compiledBytes(entry.value(), depth + 1);
      }
    } else if (node instanceof Node.Sequence list) {
      for (Node item : list.items()) {
        bytes += compiledBytes(item, depth + 1);
      }
    }
    return bytes;
  }

  private void require(Path file, long bytesOnJvm) {
    // A native image's references are twice as wide.
    boolean wide = NativeImage.isRunning();
    long needed = wide ? bytesOnJvm * 3 / 2 : bytesOnJvm;
    lastNeeded = needed;
    // Reading a small file takes less than a call does, and a revocation must not wait.
    if (claim == null || needed <= spare() / 4) {
      return;
    } else if (needed > free()) {
      System.gc();
    }
    long free = free();
    if (needed > free) {
      lacking = true;
      throw new InvalidFileException(
          new Position(file.toString(), 1, 1),
          "there is not enough memory to read this file: it needs about %d MiB more"
              .formatted(((needed - free) >> 20) + 1),
          "it is tried again every few seconds; make it smaller, or restart with a larger -Xmx");
    }
    claimed += needed;
    claim.accept(claimed);
  }

  private static long free() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - (runtime.totalMemory() - runtime.freeMemory()) - spare();
  }

  private static long spare() {
    return Runtime.getRuntime().maxMemory() / SPARE_PART_OF_HEAP;
  }
}
