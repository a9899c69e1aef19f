package io.toolgate.policy.match;

import java.util.List;

/** A name in which {@code *} stands for any text. No other character is special. */
public final class Glob {
  private final String text;
  private final String[] pieces;

  public Glob(String text) {
    this.text = text;
    this.pieces = text.split("\\*", -1);
  }

  public static boolean isPattern(String text) {
    return text.indexOf('*') >= 0;
  }

  public boolean matches(String name) {
    int last = pieces.length - 1;
    if (last == 0) {
      return text.equals(name);
    }
    int from = pieces[0].length();
    int until = name.length() - pieces[last].length();
    if (from > until || !name.startsWith(pieces[0]) || !name.endsWith(pieces[last])) {
      return false;
    }
    // The earliest place for each piece leaves the most room for the rest, so nothing backtracks.
    for (int i = 1; i < last; i++) {
      int at = name.indexOf(pieces[i], from);
      from = at + pieces[i].length();
      if (at < 0 || from > until) {
        return false;
      }
    }
    return true;
  }

  /** The text around the stars; the first and the last piece may be empty. */
  List<String> pieces() {
    return List.of(pieces);
  }

  @Override
  public String toString() {
    return text;
  }
}
