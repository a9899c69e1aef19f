package io.toolgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.json.JsonValue;
import io.toolgate.text.Printable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * JSON under construction, in an array that is reused from group to group. Characters that could
 * act on a terminal or hide from a reader are escaped, so the files are safe to print.
 */
final class RecordBuffer {
  private static final int USUAL_BYTES = 1 << 16;
  private static final byte[] HEX = "0123456789abcdef".getBytes(UTF_8);

  private byte[] bytes = new byte[USUAL_BYTES];
  private int length;

  byte[] array() {
    return bytes;
  }

  int length() {
    return length;
  }

  /** Forgets everything written after {@code mark}. */
  void truncate(int mark) {
    length = mark;
  }

  /** Writes {@code ,"name":"value"}, or nothing for null. */
  RecordBuffer field(String name, @Nullable String value) {
    return value == null ? this : name(name).string(value);
  }

  RecordBuffer field(String name, long value) {
    return name(name).ascii(Long.toString(value));
  }

  /** Writes {@code ,"name":}. */
  RecordBuffer name(String name) {
    reserve(name.length() + 4);
    byte[] out = bytes;
    int at = length;
    out[at++] = ',';
    out[at++] = '"';
    for (int i = 0; i < name.length(); i++) {
      out[at++] = (byte) name.charAt(i);
    }
    out[at++] = '"';
    out[at++] = ':';
    length = at;
    return this;
  }

  /** Writes a comma, unless an array or object has just been opened. */
  RecordBuffer separator() {
    return bytes[length - 1] == '[' || bytes[length - 1] == '{' ? this : put(',');
  }

  RecordBuffer put(char ascii) {
    reserve(1);
    bytes[length++] = (byte) ascii;
    return this;
  }

  /** Writes text that is known to be ASCII and to need no escapes. */
  @SuppressWarnings("deprecation") // Exact for ASCII, and a plain copy with no allocation.
  RecordBuffer ascii(String text) {
    reserve(text.length());
    text.getBytes(0, text.length(), bytes, length);
    length += text.length();
    return this;
  }

  /** Copies a number, boolean or null as it was spelled. */
  void literal(JsonValue value) {
    reserve(value.length());
    value.copyTo(bytes, length);
    length += value.length();
  }

  /** Writes the first {@code count} bytes as a hexadecimal string. */
  RecordBuffer hex(byte[] value, int count) {
    put('"').reserve(2 * count);
    for (int i = 0; i < count; i++) {
      bytes[length + 2 * i] = HEX[(value[i] >> 4) & 15];
      bytes[length + 2 * i + 1] = HEX[value[i] & 15];
    }
    length += 2 * count;
    return put('"');
  }

  RecordBuffer string(String text) {
    put('"').reserve(text.length());
    byte[] out = bytes;
    int from = length;
    int at = 0;
    for (; at < text.length(); at++) {
      char next = text.charAt(at);
      if (!isPlain(next)) {
        break;
      }
      out[from + at] = (byte) next;
    }
    length += at;
    while (at < text.length()) {
      int point = text.codePointAt(at);
      at += Character.charCount(point);
      character(point);
    }
    return put('"');
  }

  private static boolean isPlain(int point) {
    return point >= ' ' && point <= '~' && point != '"' && point != '\\';
  }

  private void character(int point) {
    if (isPlain(point)) {
      put((char) point);
    } else if (point == '"' || point == '\\') {
      put('\\').put((char) point);
    } else if (point == '\n') {
      ascii("\\n");
    } else if (Character.getType(point) == Character.SURROGATE) {
      // Half a pair, as left by clipping, would make strict readers refuse the whole record.
      escape('\ufffd');
    } else if (Printable.isHidden(point)) {
      for (char unit : Character.toChars(point)) {
        escape(unit);
      }
    } else {
      for (byte part : Character.toString(point).getBytes(UTF_8)) {
        reserve(1);
        bytes[length++] = part;
      }
    }
  }

  private void escape(char unit) {
    ascii("\\u");
    for (int shift = 12; shift >= 0; shift -= 4) {
      put((char) HEX[(unit >> shift) & 15]);
    }
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more, 2 * bytes.length));
    }
  }
}
