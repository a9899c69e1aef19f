package io.toolgate.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Finds the next byte that matters, eight at a time, since a large message is nearly all text. The
 * usual escapes do not stop a search: source code has one every twenty bytes, and each stop is a
 * branch that the processor guesses wrong.
 */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final int LAST_BYTE = Long.SIZE - Byte.SIZE;

  private ByteSearch() {}

  /**
   * The first quote that no backslash escapes. If there is none it gives {@code to}, or one more if
   * the range ends inside an escape.
   */
  public static int closingQuote(byte[] bytes, int from, int to) {
    int at = from;
    long carried = 0;
    while (at <= to - Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long backslashes = marks(word, '\\');
      long escaped = backslashes << Byte.SIZE | carried;
      long found = (marks(word, '"') & ~escaped) | (backslashes & escaped);
      if (found == 0) {
        carried = backslashes >>> LAST_BYTE;
        at += Long.BYTES;
        continue;
      }
      at += first(found);
      if (bytes[at] == '"') {
        return at;
      }
      // An escaped backslash escapes nothing, so the marks after it are wrong.
      carried = 0;
      at++;
    }
    at += carried == 0 ? 0 : 1;
    while (at < to && bytes[at] != '"') {
      at += bytes[at] == '\\' ? 2 : 1;
    }
    return at;
  }

  /**
   * Inside a string, skips printable ASCII and escaped quotes, line feeds and tabs. It never stops
   * inside an escape, but may stop early within the array's last eight bytes.
   */
  static int pastOrdinaryText(byte[] bytes, int from) {
    int at = from;
    long carried = 0;
    for (; at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long backslashes = ~others(word, '\\') & HIGH_BITS;
      long escaped = backslashes << Byte.SIZE | carried;
      long printable = word + ONES * (0x80 - ' ');
      long mustBeQuote = escaped & others(word, 'n') & others(word, 't');
      long found = (~((mustBeQuote ^ others(word, '"')) & printable) | word) & HIGH_BITS;
      if (found != 0) {
        return at + first(found) - Long.bitCount(escaped & Long.lowestOneBit(found));
      }
      carried = backslashes >>> LAST_BYTE;
    }
    return carried == 0 ? at : at - 1;
  }

  /** The first line feed or carriage return, or {@code to}. */
  public static int lineEnd(byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long found = marks(word, '\n') | marks(word, '\r');
      if (found != 0) {
        return at + first(found);
      }
    }
    while (at < to && bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    return at;
  }

  /** Sets the high bit of each byte that is this ASCII character, and no other bit. */
  private static long marks(long word, int wanted) {
    return ~((((word & ~HIGH_BITS) ^ (ONES * wanted)) + ~HIGH_BITS) | word) & HIGH_BITS;
  }

  /**
   * Sets the high bit of each byte that is not this character. It takes half the work of {@link
   * #marks}, but holds only up to the first byte that is not ASCII.
   */
  private static long others(long word, int unwanted) {
    return (word ^ (ONES * unwanted)) + ~HIGH_BITS;
  }

  private static int first(long marks) {
    return Long.numberOfTrailingZeros(marks) >>> 3;
  }
}
