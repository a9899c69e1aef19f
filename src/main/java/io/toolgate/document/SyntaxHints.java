package io.toolgate.document;

import java.util.regex.Pattern;

/** Guesses, from the line that a parser stopped on, what its author did. */
final class SyntaxHints {
  private static final Pattern CURLY_QUOTE = Pattern.compile("[\u201C\u201D\u2018\u2019]");
  private static final Pattern PARSER_DETAILS =
      Pattern.compile(" \\(code \\d+[^)]*\\)|(?s)(?: \\(for |, from `|: enable `).*");

  private SyntaxHints() {}

  static String forJson(String text, Position position) {
    String line = lineAt(text, position.line());
    if (CURLY_QUOTE.matcher(line).find() || line.strip().startsWith("'")) {
      return "JSON needs straight double quotes (\")";
    }
    if (line.indexOf('\u00A0') >= 0) {
      return "this line has a no-break space; replace it with a plain one";
    }
    if (line.indexOf('\\') >= 0) {
      return "in JSON, write a backslash twice (\\\\)";
    }
    return "look for a missing comma, quote or bracket just before this";
  }

  static String forYaml(String text, Position position) {
    String line = lineAt(text, position.line());
    if (line.indexOf('\t') >= 0) {
      return "this line has a tab; YAML is indented with spaces";
    }
    if (lineAt(text, position.line() - 1).contains(":\u00A0")) {
      return "the line above has a no-break space after its colon; replace it with a plain one";
    }
    if (line.indexOf('\u00A0') >= 0) {
      return "this line has a no-break space; replace it with a plain one";
    }
    if (CURLY_QUOTE.matcher(line).find()) {
      return "use straight quotes (\"), not curly ones";
    }
    if (line.strip().startsWith("//")) {
      return "a YAML comment starts with `#`";
    }
    if (line.indexOf('*') >= 0 || line.contains("${")) {
      return "put quotes around text that starts with `*` or holds `[`, `{` or `: `";
    }
    if (line.indexOf('\\') >= 0) {
      return "put text with backslashes in single quotes";
    }
    return "check the indentation, and put quotes around text that holds `: ` or ` #`";
  }

  /** Jackson's messages end in advice for programmers. */
  static String withoutParserDetails(String message) {
    return PARSER_DETAILS.matcher(message).replaceAll("");
  }

  private static String lineAt(String text, int line) {
    return text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
  }
}
