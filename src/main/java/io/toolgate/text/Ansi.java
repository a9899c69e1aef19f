package io.toolgate.text;

import java.io.Console;

/** Colour, where a person is looking. */
public record Ansi(boolean enabled) {
  /** On for a terminal or with {@code FORCE_COLOR}; off with {@code NO_COLOR}. */
  public static Ansi detect() {
    return new Ansi(
        !isSet("NO_COLOR")
            && (isSet("FORCE_COLOR") || (isTerminal() && !"dumb".equals(System.getenv("TERM")))));
  }

  /** Whether both stdin and stdout are a terminal. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 17.
  public static boolean isTerminal() {
    // Java 22 to 24 hand out a console even for a pipe, unless told to use the plain one.
    System.setProperty("jdk.console", "java.base");
    Console console = System.console();
    return console != null;
  }

  private static boolean isSet(String variable) {
    String value = System.getenv(variable);
    return value != null && !value.isEmpty();
  }

  public String bold(String text) {
    return paint(1, text);
  }

  public String dim(String text) {
    return paint(2, text);
  }

  public String red(String text) {
    return paint(31, text);
  }

  public String green(String text) {
    return paint(32, text);
  }

  public String yellow(String text) {
    return paint(33, text);
  }

  public String cyan(String text) {
    return paint(36, text);
  }

  private String paint(int code, String text) {
    return enabled ? "\u001b[" + code + "m" + text + "\u001b[0m" : text;
  }
}
