package io.toolgate.json;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Steps over bytes that {@link StrictJson} has validated; each step returns the next position. */
final class ByteSteps {
  private ByteSteps() {}

  static boolean isWhitespace(byte b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }

  static int whitespace(byte[] bytes, int at) {
    while (at < bytes.length && isWhitespace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** To the next key, value or closing bracket. */
  static int separators(byte[] bytes, int at) {
    while (bytes[at] == ',' || bytes[at] == ':' || isWhitespace(bytes[at])) {
      at++;
    }
    return at;
  }

  static int string(byte[] bytes, int at) {
    return ByteSearch.closingQuote(bytes, at + 1, bytes.length) + 1;
  }

  static int value(byte[] bytes, int at) {
    byte first = bytes[at];
    if (first == '"') {
      return string(bytes, at);
    } else if (first == '{' || first == '[') {
      return container(bytes, at);
    }
    while (at < bytes.length
        && bytes[at] > ' '
        && bytes[at] != ','
        && bytes[at] != '}'
        && bytes[at] != ']') {
      at++;
    }
    return at;
  }

  private static int container(byte[] bytes, int at) {
    int depth = 0;
    do {
      byte next = bytes[at];
      if (next == '"') {
        at = string(bytes, at);
        continue;
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (next == '}' || next == ']') {
        depth--;
      }
      at++;
    } while (depth > 0);
    return at;
  }

  /** The number, if it is only digits and fits a {@code long}; else -1. */
  static long smallWhole(byte[] bytes, int start, int end) {
    long whole = 0;
    for (int at = start; at < end; at++) {
      if (bytes[at] < '0' || bytes[at] > '9' || at - start == 18) {
        return -1;
      }
      whole = 10 * whole + (bytes[at] - '0');
    }
    return whole;
  }

  /** Decodes the string whose quotes lie at {@code start} and {@code end - 1}. */
  static String text(byte[] bytes, int start, int end) {
    int plainFrom = start + 1;
    int at = plainFrom;
    while (at < end - 1 && bytes[at] > 0 && bytes[at] != '\\') {
      at++;
    }
    if (at == end - 1) {
      return ascii(bytes, plainFrom, at);
    }
    StringBuilder text = null;
    while (at < end - 1) {
      if (bytes[at] != '\\') {
        at++;
        continue;
      }
      if (text == null) {
        text = new StringBuilder(end - start);
      }
      if (at > plainFrom) {
        text.append(new String(bytes, plainFrom, at - plainFrom, UTF_8));
      }
      int length = Encoding.escapeLength(bytes, at);
      text.append(
          switch (bytes[at + 1]) {
            case 'u' -> length == 0 ? '\uFFFD' : (char) Encoding.escapedUnit(bytes, at);
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'f' -> '\f';
            default -> (char) bytes[at + 1];
          });
      if (length == 12) {
        text.append((char) Encoding.escapedUnit(bytes, at + 6));
      }
      at += length == 0 ? 6 : length;
      plainFrom = at;
    }
    String rest = new String(bytes, plainFrom, end - 1 - plainFrom, UTF_8);
    return text == null ? rest : text.append(rest).toString();
  }

  @SuppressWarnings("deprecation") // Exact for ASCII, and a plain copy with no decoder.
  private static String ascii(byte[] bytes, int from, int to) {
    return new String(bytes, 0, from, to - from);
  }

  /** Whether the string between {@code start} and {@code end} decodes to {@code expected}. */
  static boolean textEquals(byte[] bytes, int start, int end, String expected) {
    int length = end - start - 2;
    for (int i = 0; i < length; i++) {
      byte next = bytes[start + 1 + i];
      if (next < 0 || next == '\\') {
        return text(bytes, start, end).equals(expected);
      } else if (i == expected.length() || next != expected.charAt(i)) {
        return false;
      }
    }
    return length == expected.length();
  }
}
