package io.toolgate.upstream.stdio;

import io.toolgate.upstream.UpstreamException;
import io.vertx.core.Promise;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A child's stdin. A thread of its own writes it, since the child may stop reading at any time. */
final class ChildInput {
  private static final long MAX_QUEUED_BYTES = 32L << 20;
  private static final int BYTES_PER_ENTRY = 256;
  private static final int CHUNK_BYTES = 64 * 1024;

  @SuppressWarnings("ArrayRecordComponent") // Handed over, never shared.
  private record Line(byte[] bytes, Promise<Void> written) {}

  private final ArrayDeque<Line> queue = new ArrayDeque<>();
  private long queuedBytes;
  private boolean closed;

  /** Queues a line, given without its line end. */
  synchronized void write(byte[] line, Promise<Void> written) {
    if (closed) {
      written.fail(UpstreamException.unsent("the server's process has ended"));
    } else if (queuedBytes > MAX_QUEUED_BYTES) {
      written.fail(UpstreamException.unsent("the server is not reading its input"));
    } else {
      queue.add(new Line(line, written));
      queuedBytes += line.length + BYTES_PER_ENTRY;
      notifyAll();
    }
  }

  /** What has not begun to be written is dropped: its callers have been told that it failed. */
  synchronized void close() {
    closed = true;
    for (Line line = queue.poll(); line != null; line = queue.poll()) {
      line.written().fail(UpstreamException.unsent("the server's process has ended"));
    }
    notifyAll();
  }

  synchronized boolean isClosed() {
    return closed;
  }

  /** Writes until closed, and then closes the pipe. */
  void pump(OutputStream pipe) throws IOException, InterruptedException {
    try (pipe) {
      for (Line line = next(); line != null; line = next()) {
        writeLine(pipe, line);
      }
    } finally {
      close();
    }
  }

  private synchronized @Nullable Line next() throws InterruptedException {
    while (queue.isEmpty() && !closed) {
      wait();
    }
    Line line = queue.poll();
    queuedBytes -= line == null ? 0 : line.bytes().length + BYTES_PER_ENTRY;
    return line;
  }

  private static void writeLine(OutputStream pipe, Line line) throws IOException {
    try {
      // In chunks, because the JDK copies whatever it is given to native memory.
      for (int at = 0; at < line.bytes().length; at += CHUNK_BYTES) {
        pipe.write(line.bytes(), at, Math.min(CHUNK_BYTES, line.bytes().length - at));
      }
      pipe.write('\n');
      pipe.flush();
      line.written().complete();
    } finally {
      if (!line.written().future().isComplete()) {
        line.written().tryFail(UpstreamException.afterSending("the server's process has ended"));
      }
    }
  }
}
