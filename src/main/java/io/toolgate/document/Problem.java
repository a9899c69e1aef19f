package io.toolgate.document;

import io.toolgate.text.Printable;

/** One thing wrong with a file, and how to put it right. The hint may be empty. */
public record Problem(Severity severity, Position position, String message, String hint) {
  /** An error makes the file unusable; a warning does not. */
  public enum Severity {
    ERROR,
    WARNING
  }

  public static Problem error(Position position, String message, String hint) {
    return new Problem(Severity.ERROR, position, message, hint);
  }

  public static Problem warning(Position position, String message, String hint) {
    return new Problem(Severity.WARNING, position, message, hint);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /** {@code file:line:column: message}, and the hint on a second line; safe for a terminal. */
  public String render() {
    String first = Printable.line(position + ": " + (isError() ? "" : "warning: ") + message);
    return hint.isEmpty() ? first : first + "\n  hint: " + Printable.line(hint);
  }
}
