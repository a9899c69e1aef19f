package io.toolgate.cli.audit;

import io.toolgate.text.Printable;
import java.util.HexFormat;

/** Keeps an agent's text from acting on whatever shows it. */
final class SafeText {
  private SafeText() {}

  /** The same JSON on one line, with every character that a terminal could act on escaped. */
  static String json(String json) {
    if (isPlain(json)) {
      return json;
    }
    var safe = new StringBuilder();
    json.codePoints()
        .forEach(
            point -> {
              if (point < ' ') {
                // In valid JSON this can only be space between tokens.
                safe.append(' ');
              } else if (Printable.isHidden(point)) {
                for (char unit : Character.toChars(point)) {
                  safe.append("\\u").append(HexFormat.of().toHexDigits(unit));
                }
              } else {
                safe.appendCodePoint(point);
              }
            });
    return safe.toString();
  }

  /** Text on one line, for a terminal. */
  static String line(String text, int maxLength) {
    return text.length() <= maxLength && isPlain(text) ? text : Printable.line(text, maxLength);
  }

  /**
   * A CSV field on one line that no spreadsheet runs as a formula. Some split at semicolons and
   * disregard quotes, so what follows a semicolon is defused too.
   */
  static String csv(String text) {
    String line = line(text, Integer.MAX_VALUE);
    var field = new StringBuilder(line.length() + 2);
    boolean atCellStart = true;
    boolean quote = false;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (atCellStart && "=+-@\uff1d\uff0b\uff0d\uff20".indexOf(c) >= 0) {
        field.append('\'');
      }
      field.append(c);
      if (c == '"') {
        field.append(c);
      }
      quote |= c == '"' || c == ',' || c == ';';
      atCellStart = c == ';' || (atCellStart && (c == '"' || Character.isSpaceChar(c)));
    }
    return quote ? "\"" + field + "\"" : field.toString();
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }
}
