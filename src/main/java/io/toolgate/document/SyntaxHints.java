package io.toolgate.document;

import java.util.List;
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
    int previous = lastLineWithContent(text, position.line() - 1);
    if (lineAt(text, previous).contains(":\u00A0")) {
      return "line "
          + previous
          + " has a no-break space after its colon; replace it with a plain one";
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

  /** The last line up to {@code line} that is neither blank nor a comment, or else the first. */
  private static int lastLineWithContent(String text, int line) {
    List<String> lines = text.lines().limit(Math.max(0, line)).map(String::strip).toList();
    int last = lines.size();
    while (last > 1 && (lines.get(last - 1).isEmpty() || lines.get(last - 1).startsWith("#"))) {
      last--;
    }
    return Math.max(1, last);
  }

  private static String lineAt(String text, int line) {
    return text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
  }
}
