package io.toolgate.cli.state;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.text.Printable;

/** JSON that keeps its meaning and its numbers' spelling, with hidden characters as escapes. */
final class TerminalJson {
  private TerminalJson() {}

  static String compact(ObjectNode json) {
    return escapeHidden(json.toString());
  }

  static String indented(JsonValue value) {
    StringBuilder out = new StringBuilder();
    write(value, "\n", out);
    return out.toString();
  }

  private static void write(JsonValue value, String newline, StringBuilder out) {
    if (value.size() == 0) {
      out.append(
          value.isObject()
              ? "{}"
              : value.isArray()
                  ? "[]"
                  : value.isString() ? string(value.asText()) : value.toString());
      return;
    }
    String inner = newline + "  ";
    String separator = inner;
    out.append(value.isObject() ? '{' : '[');
    for (JsonValue.Member member : value.members()) {
      write(
          member.value(), inner, out.append(separator).append(string(member.name())).append(": "));
      separator = "," + inner;
    }
    for (JsonValue element : value.elements()) {
      write(element, inner, out.append(separator));
      separator = "," + inner;
    }
    out.append(newline).append(value.isObject() ? '}' : ']');
  }

  private static String string(String text) {
    return escapeHidden(JsonText.quote(text));
  }

  private static String escapeHidden(String json) {
    StringBuilder out = new StringBuilder(json.length());
    json.codePoints()
        .forEach(
            point -> {
              if (point < ' ') {
                // Valid JSON has these only as white space between tokens.
                out.append(' ');
              } else if (Printable.isHidden(point)) {
                for (char unit : Character.toChars(point)) {
                  out.append(String.format("\\u%04X", (int) unit));
                }
              } else {
                out.appendCodePoint(point);
              }
            });
    return out.toString();
  }
}
