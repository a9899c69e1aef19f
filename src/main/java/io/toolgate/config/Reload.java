package io.toolgate.config;

import io.toolgate.document.Problem;
import io.toolgate.text.Printable;
import java.util.List;

/** What came of a change to the files. */
public sealed interface Reload {
  /** {@code current} is now in force. */
  record Applied(Configuration previous, Configuration current) implements Reload {}

  /** The edit was bad, and {@code current} stays in force. */
  record Refused(Configuration current, List<Problem> problems) implements Reload {
    /** The first error, on one line. */
    public String summary() {
      Problem first = problems.stream().filter(Problem::isError).findFirst().orElseThrow();
      return Printable.line(first.position() + ": " + first.message());
    }
  }
}
