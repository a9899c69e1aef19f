package io.toolgate.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them. */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?)?\\s*([a-z]*)");

  private Durations() {}

  /**
   * Reads {@code 60} (seconds), {@code 250ms}, {@code 90s}, {@code 10m}, {@code 2 hours} or {@code
   * day}.
   */
  public static Optional<Duration> parse(String text) {
    Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (text.isBlank() || !form.matches()) {
      return Optional.empty();
    }
    long unitMillis =
        switch (form.group(2)) {
          case "ms" -> 1;
          case "", "s", "sec", "secs", "second", "seconds" -> 1000;
          case "m", "min", "mins", "minute", "minutes" -> 60_000;
          case "h", "hr", "hour", "hours" -> 3_600_000;
          case "d", "day", "days" -> 86_400_000;
          case "w", "week", "weeks" -> 604_800_000;
          default -> 0;
        };
    BigDecimal count = form.group(1) == null ? BigDecimal.ONE : new BigDecimal(form.group(1));
    return unitMillis == 0
        ? Optional.empty()
        : Optional.of(
            Duration.ofMillis(count.multiply(BigDecimal.valueOf(unitMillis)).longValue()));
  }

  /** The shortest exact form that {@link #parse} reads back, such as {@code 90s} or {@code 2h}. */
  public static String format(Duration duration) {
    long millis = duration.toMillis();
    if (millis % 1000 != 0) {
      return millis + "ms";
    } else if (millis == 0 || millis % 60_000 != 0) {
      return duration.toSeconds() + "s";
    } else if (millis % 3_600_000 != 0) {
      return duration.toMinutes() + "m";
    }
    return millis % 86_400_000 != 0 ? duration.toHours() + "h" : duration.toDays() + "d";
  }
}
