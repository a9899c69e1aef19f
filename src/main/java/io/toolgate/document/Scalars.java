package io.toolgate.document;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** The spellings of numbers, booleans and null. */
final class Scalars {
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final int MAX_EXPONENT = 1000;
  private static final int MAX_QUOTED_LENGTH = 60;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:(?:0|[1-9][0-9]*+)(?:\\.[0-9]*+)?|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?");
  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "(?i)yes|no|on|off|[-+]?(?:0x[0-9a-f_]++|0[ob][0-7_]++|[0-9][0-9_]*+(?:\\.[0-9_]*+)?"
              + "|\\.inf|\\.nan)");

  private Scalars() {}

  /** Types an unquoted scalar. */
  static Node.Scalar plain(Position position, String text) {
    Node.Kind kind =
        switch (text) {
          case "", "~", "null", "Null", "NULL" -> Node.Kind.NULL;
          case "true", "True", "TRUE", "false", "False", "FALSE" -> Node.Kind.BOOLEAN;
          default -> isNumber(text) ? Node.Kind.NUMBER : Node.Kind.TEXT;
        };
    return new Node.Scalar(position, kind, text, false);
  }

  /** Like {@link #plain}, where the syntax has already said that this is a number. */
  static Node.Scalar number(Position position, String text) {
    if (!isNumber(text)) {
      throw new InvalidFileException(
          position,
          "the number " + quote(text) + " is out of range",
          "numbers have at most 1000 digits and an exponent of at most 1000");
    }
    return new Node.Scalar(position, Node.Kind.NUMBER, text, false);
  }

  /** True for decimal notation that is small enough to calculate with. */
  static boolean isNumber(String text) {
    if (text.isEmpty() || text.charAt(0) > '9' || text.length() > MAX_NUMBER_LENGTH) {
      return false;
    }
    try {
      return NUMBER.matcher(text).matches()
          && Math.abs((long) new BigDecimal(text).scale()) <= MAX_EXPONENT;
    } catch (NumberFormatException exponentOverflow) {
      return false;
    }
  }

  static boolean isAmbiguous(String text) {
    return AMBIGUOUS.matcher(text).matches() || NUMBER.matcher(text).matches();
  }

  static String quote(String text) {
    boolean fits = text.length() <= MAX_QUOTED_LENGTH;
    return "`" + (fits ? text : text.substring(0, MAX_QUOTED_LENGTH) + "...") + "`";
  }
}
