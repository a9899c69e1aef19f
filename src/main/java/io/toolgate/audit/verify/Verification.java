package io.toolgate.audit.verify;

import io.toolgate.audit.file.Head;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check of the log found.
 *
 * @param notices things worth knowing that are not signs of tampering, such as a torn last line
 */
public record Verification(List<ChainReport> chains, List<String> notices) {

  /**
   * One writer's chain.
   *
   * @param records how many records were found intact
   * @param head the last of them
   * @param damage the first thing wrong; nothing after it can be trusted
   */
  public record ChainReport(
      String writer, long records, boolean keyed, @Nullable Head head, @Nullable Damage damage) {}

  /**
   * A break in a chain.
   *
   * @param seq the first record affected
   * @param at where it shows; null for a chain of which no file is left
   */
  public record Damage(Kind kind, long seq, @Nullable Line at, String message) {}

  /** How a chain is broken. */
  public enum Kind {
    CHANGED,
    REMOVED,
    REORDERED,
    REPEATED,
    WRONG_KEY
  }

  /** A line of a file, counted from 1. */
  public record Line(Path file, long number) {
    @Override
    public String toString() {
      return file + ":" + number;
    }
  }

  public boolean intact() {
    return chains.stream().allMatch(chain -> chain.damage() == null);
  }

  public long records() {
    return chains.stream().mapToLong(ChainReport::records).sum();
  }
}
