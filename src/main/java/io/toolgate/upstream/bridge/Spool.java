package io.toolgate.upstream.bridge;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jboss.logging.Logger;

/** A private temporary file. On Unix it has no name once open, so a crash leaves nothing behind. */
final class Spool {
  private static final Logger LOG = Logger.getLogger(Spool.class);

  /** The JDK keeps a native buffer per thread that is as large as its largest write. */
  private static final int MAX_WRITE_BYTES = 64 * 1024;

  private final FileChannel file;

  Spool() throws IOException {
    file =
        FileChannel.open(Files.createTempFile("toolgate-", ".json"), READ, WRITE, DELETE_ON_CLOSE);
  }

  void append(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      done +=
          file.write(
              ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, MAX_WRITE_BYTES)));
    }
  }

  /** Everything appended; closing the stream leaves the spool open. */
  InputStream content() throws IOException {
    return new FilterInputStream(Channels.newInputStream(file.position(0))) {
      @Override
      public void close() {}
    };
  }

  byte[] read(long from, int length) throws IOException {
    byte[] bytes = new byte[length];
    ByteBuffer target = ByteBuffer.wrap(bytes);
    while (target.hasRemaining()) {
      if (file.read(target, from + target.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  void close() {
    try {
      file.close();
    } catch (IOException e) {
      LOG.warnf("cannot close a temporary file: %s", e.getMessage());
    }
  }
}
