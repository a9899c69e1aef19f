package io.toolgate.audit.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a file's complete lines in bounded memory. An unfinished last line is left unread. */
public final class ForwardLines implements Closeable {
  /**
   * No record is this long. A longer line is returned empty, which no reader takes for a record.
   */
  public static final int MAX_LINE_BYTES = 1 << 20;

  private static final int CHUNK = 1 << 16;

  private final FileChannel channel;
  private byte[] buffer = new byte[CHUNK];
  private int start;
  private int end;
  // The buffer as Latin-1, because String.indexOf is vectorised and a loop over bytes is not.
  private String searchable = "";
  private long position;
  private long dropped;

  public ForwardLines(Path file, long offset) throws IOException {
    channel = FileChannel.open(file);
    position = offset;
    if (offset > 0) {
      channel.position(offset);
    }
  }

  /** The next line without its line feed, or null when no complete line is left. */
  public byte @Nullable [] next() throws IOException {
    int feed = searchable.indexOf('\n', start);
    while (feed < 0) {
      if (!fill()) {
        return null;
      }
      feed = searchable.indexOf('\n', start);
    }
    byte[] line = dropped > 0 ? new byte[0] : Arrays.copyOfRange(buffer, start, feed);
    position += dropped + feed + 1 - start;
    dropped = 0;
    start = feed + 1;
    return line;
  }

  /** The offset just past the last line returned. */
  public long position() {
    return position;
  }

  /**
   * Once {@link #next()} has returned null: the bytes after the last line feed, or the last of
   * them.
   */
  public byte[] unfinished() {
    return Arrays.copyOfRange(buffer, start, end);
  }

  private boolean fill() throws IOException {
    System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    if (end == MAX_LINE_BYTES) {
      dropped += end - 1;
      end = 1;
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, buffer.length * 2);
    }
    int read = channel.read(ByteBuffer.wrap(buffer, end, buffer.length - end));
    end += Math.max(read, 0);
    searchable = new String(buffer, 0, end, ISO_8859_1);
    return read > 0;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
