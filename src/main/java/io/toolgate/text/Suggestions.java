package io.toolgate.text;

import java.util.Optional;
import java.util.stream.IntStream;

/** "Did you mean". */
public final class Suggestions {
  private Suggestions() {}

  /** The candidate that {@code typed} is most likely a slip for. */
  public static Optional<String> closest(String typed, Iterable<String> candidates) {
    String folded = CaseFold.fold(typed);
    String best = null;
    int bestDistance = Math.min(3, Math.max(1, typed.length() / 3)) + 1;
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - typed.length()) < bestDistance) {
        int distance = distance(folded, CaseFold.fold(candidate));
        if (distance < bestDistance) {
          best = candidate;
          bestDistance = distance;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** The {@link #closest} as the end of a message; empty if none is close. */
  public static String didYouMean(String typed, Iterable<String> candidates) {
    return closest(typed, candidates).map(meant -> "; did you mean `" + meant + "`?").orElse("");
  }

  /** How many insertions, deletions, changes and swaps of neighbours turn one into the other. */
  public static int distance(String from, String to) {
    int[] twoUp = new int[to.length() + 1];
    int[] above = new int[to.length() + 1];
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int[] spare = twoUp;
      twoUp = above;
      above = row;
      row = spare;
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int change = from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1;
        row[j] = Math.min(above[j - 1] + change, Math.min(above[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          row[j] = Math.min(row[j], twoUp[j - 2] + 1);
        }
      }
    }
    return row[to.length()];
  }
}
