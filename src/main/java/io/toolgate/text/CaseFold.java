package io.toolgate.text;

import java.util.Locale;

/** Compares names the way the most lenient server would. */
public final class CaseFold {
  private CaseFold() {}

  /** Lower case, with the likes of the long s, the Kelvin sign and ligatures folded too. */
  public static String fold(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0x7F) {
        var folded = new StringBuilder(text.length());
        text.toUpperCase(Locale.ROOT)
            .codePoints()
            .map(Character::toLowerCase)
            .forEach(folded::appendCodePoint);
        // The capital sharp s has no upper case to expand through.
        return folded.toString().replace("ß", "ss");
      }
    }
    return text.toLowerCase(Locale.ROOT);
  }
}
