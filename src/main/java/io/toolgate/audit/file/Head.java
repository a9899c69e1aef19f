package io.toolgate.audit.file;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A point in a writer's chain. A copy kept elsewhere vouches for every record up to it. */
public record Head(String writer, long seq, String hash) {
  private static final Pattern FORM = Pattern.compile("([0-9a-f]{8}):([0-9]{1,18}):([0-9a-f]{64})");

  /** The point before a new writer's first record. */
  public static Head origin(String writer) {
    return new Head(writer, 0, "0".repeat(64));
  }

  /** Reads what {@link #toString} writes. */
  public static Optional<Head> parse(String text) {
    Matcher form = FORM.matcher(text);
    return form.matches()
        ? Optional.of(new Head(form.group(1), Long.parseLong(form.group(2)), form.group(3)))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return writer + ":" + seq + ":" + hash;
  }
}
