package io.toolgate.upstream.http;

import io.toolgate.upstream.BodyStream;
import io.toolgate.upstream.UpstreamException;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Decodes gzip only as fast as the body is read. Netty's decoder inflates whatever arrives, a
 * thousand times its size if need be, and takes a truncated stream for a whole one.
 */
final class GzipDecoder {
  private static final int MAX_HEADER_BYTES = 64 * 1024;
  private static final int TRAILER_BYTES = 8;
  private static final int FLAG_CRC = 2;
  private static final int FLAG_EXTRA = 4;
  private static final int FLAG_NAME = 8;
  private static final int FLAG_COMMENT = 16;

  private enum Part {
    HEADER,
    DATA,
    TRAILER
  }

  private final BodyStream body;
  private final Runnable needInput;
  private final Runnable hangUp;
  private final Inflater inflater = new Inflater(true);
  private final CRC32 checksum = new CRC32();
  private final byte[] output = new byte[16 * 1024];
  private Buffer input = Buffer.buffer();
  private Buffer fed = Buffer.buffer();
  private Part part = Part.HEADER;
  private boolean inputEnded;

  GzipDecoder(BodyStream body, Runnable needInput, Runnable hangUp) {
    this.body = body;
    this.needInput = needInput;
    this.hangUp = hangUp;
  }

  /** Takes a chunk, and asks for the next once this one is used up. */
  void decode(Buffer chunk) {
    input.appendBuffer(chunk);
    body.whenWritable(this::pump);
  }

  void end() {
    inputEnded = true;
    body.whenWritable(this::pump);
  }

  private void pump() {
    try {
      while (body.isOpen() && step()) {
        if (body.isFull()) {
          body.whenWritable(this::pump);
          return;
        }
      }
      if (inputEnded && (part != Part.HEADER || input.length() > 0)) {
        throw new DataFormatException("it ends early");
      }
    } catch (DataFormatException e) {
      body.fail(
          UpstreamException.afterSending("the server's compressed reply is damaged")
              .withDetail(e.getMessage()));
      hangUp.run();
    }
    if (inputEnded) {
      body.end();
    }
    if (body.isOpen()) {
      needInput.run();
    } else {
      inflater.end();
    }
  }

  /** Returns false if it needs more input. */
  private boolean step() throws DataFormatException {
    return switch (part) {
      case HEADER -> readHeader();
      case DATA -> inflate();
      case TRAILER -> readTrailer();
    };
  }

  private boolean readHeader() throws DataFormatException {
    if (input.length() < 10) {
      return false;
    }
    if (input.getUnsignedMedium(0) != 0x1f8b08) {
      throw new DataFormatException("it is not gzip");
    }
    int flags = input.getByte(3);
    int end = 10;
    if ((flags & FLAG_EXTRA) != 0) {
      end += 2 + (input.length() < 12 ? 0 : input.getUnsignedShortLE(10));
    }
    end = (flags & FLAG_NAME) != 0 ? afterText(end) : end;
    end = (flags & FLAG_COMMENT) != 0 ? afterText(end) : end;
    end += (flags & FLAG_CRC) != 0 ? 2 : 0;
    if (end > MAX_HEADER_BYTES) {
      throw new DataFormatException("its header is too long");
    }
    if (end > input.length()) {
      return false;
    }
    advance(end, Part.DATA);
    return true;
  }

  private int afterText(int start) {
    int at = start;
    while (at < input.length() && input.getByte(at) != 0) {
      at++;
    }
    return at + 1;
  }

  private boolean inflate() throws DataFormatException {
    if (inflater.needsInput() && input.length() > 0) {
      inflater.setInput(input.getBytes());
      fed = input;
      input = Buffer.buffer();
    }
    int count = inflater.inflate(output);
    checksum.update(output, 0, count);
    if (inflater.finished()) {
      input =
          fed.getBuffer(fed.length() - inflater.getRemaining(), fed.length()).appendBuffer(input);
      part = Part.TRAILER;
    }
    body.write(Arrays.copyOf(output, count));
    return count > 0 || part == Part.TRAILER || input.length() > 0;
  }

  private boolean readTrailer() throws DataFormatException {
    if (input.length() < TRAILER_BYTES) {
      return false;
    }
    if (input.getUnsignedIntLE(0) != checksum.getValue()) {
      throw new DataFormatException("its checksum is wrong");
    }
    inflater.reset();
    checksum.reset();
    advance(TRAILER_BYTES, Part.HEADER);
    return true;
  }

  private void advance(int bytes, Part next) {
    input = input.getBuffer(bytes, input.length());
    part = next;
  }
}
