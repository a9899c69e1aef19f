package io.toolgate.gateway.stdio;

import io.vertx.core.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Standard output, written by a thread of its own. Lines never mix: one that is still growing holds
 * up those begun after it.
 */
final class LineOutput {
  private static final long MAX_QUEUED_BYTES = 16L << 20;
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final byte[] LINE_END = {'\n'};

  private final Context context;
  private final ArrayDeque<Line> lines = new ArrayDeque<>();
  private long queuedBytes;
  private boolean closed;

  /** One message on its way out. */
  final class Line {
    private final ArrayDeque<byte[]> chunks = new ArrayDeque<>(2);
    private final IntConsumer written;

    private Line(IntConsumer written) {
      this.written = written;
    }

    /** The bytes must hold no line break. */
    Line append(byte[] chunk) {
      synchronized (LineOutput.this) {
        chunks.add(chunk);
        queuedBytes += chunk.length;
        LineOutput.this.notifyAll();
      }
      return this;
    }

    void end() {
      append(LINE_END);
    }
  }

  LineOutput(Context context) {
    this.context = context;
  }

  /** Begins a line; {@code written} hears, on the context, the size of each chunk that is out. */
  synchronized Line begin(IntConsumer written) {
    Line line = new Line(written);
    lines.add(line);
    return line;
  }

  /** Holds up the reading of requests while the agent is not reading the answers. */
  synchronized void awaitRoom() throws InterruptedException {
    while (queuedBytes > MAX_QUEUED_BYTES && !closed) {
      wait();
    }
  }

  /** Lets {@link #pump} return once everything is out. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  void pump(OutputStream out) throws IOException, InterruptedException {
    for (Line line = nextWithBytes(); line != null; line = nextWithBytes()) {
      byte[] chunk = take(line);
      for (int at = 0; at < chunk.length; at += CHUNK_BYTES) {
        out.write(chunk, at, Math.min(CHUNK_BYTES, chunk.length - at));
      }
      if (chunk == LINE_END) {
        out.flush();
      } else {
        IntConsumer written = line.written;
        int count = chunk.length;
        context.runOnContext(now -> written.accept(count));
      }
    }
  }

  private synchronized @Nullable Line nextWithBytes() throws InterruptedException {
    while (lines.isEmpty() || lines.element().chunks.isEmpty()) {
      if (closed) {
        return null;
      }
      wait();
    }
    return lines.element();
  }

  private synchronized byte[] take(Line line) {
    byte[] chunk = line.chunks.remove();
    if (chunk == LINE_END) {
      lines.remove();
    }
    queuedBytes -= chunk.length;
    notifyAll();
    return chunk;
  }
}
