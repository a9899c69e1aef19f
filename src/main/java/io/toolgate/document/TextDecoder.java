package io.toolgate.document;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;

/** Turns a file's bytes into text, whichever Unicode encoding and line ends its editor used. */
final class TextDecoder {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private TextDecoder() {}

  static String decode(String name, byte[] bytes) {
    Charset charset = charsetOf(bytes);
    CharBuffer decoded = CharBuffer.allocate(bytes.length);
    CoderResult result = charset.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true);
    String text = decoded.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
    int start = 0;
    while (start < text.length() && text.charAt(start) == BYTE_ORDER_MARK) {
      start++;
    }
    text = text.substring(start);
    if (result.isError()) {
      // Guessing a legacy code page could turn a name in a deny rule into another name.
      throw new InvalidFileException(
          positionOf(name, text, text.length()),
          "the file is not valid " + charset.name() + " text",
          "save it as UTF-8");
    }
    return text;
  }

  static Position positionOf(String name, String text, int offset) {
    int line = 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
    return new Position(name, line, offset - text.lastIndexOf('\n', offset - 1));
  }

  /** By the byte-order mark, or else by where the zero bytes of a first ASCII character are. */
  private static Charset charsetOf(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int first = bytes[0] & 0xFF;
    int second = bytes[1] & 0xFF;
    if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) {
      boolean wide = bytes.length >= 4 && bytes[2] == 0 && bytes[3] == 0;
      return wide ? Charset.forName("UTF-32LE") : UTF_16LE;
    }
    if (first == 0 && second == 0) {
      return Charset.forName("UTF-32BE");
    }
    return first == 0 || (first == 0xFE && second == 0xFF) ? UTF_16BE : UTF_8;
  }
}
