package io.toolgate.risk;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** How the constants of verdicts are spelled in JSON and for people. */
public final class Labels {
  private Labels() {}

  /** {@code PATH_TRAVERSAL} as {@code path-traversal}. */
  public static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** {@code READ} as {@code Read}. */
  public static String title(Enum<?> constant) {
    return constant.name().charAt(0) + id(constant).substring(1).replace('-', ' ');
  }

  /** The constant with this id, in any letter case. */
  public static <E extends Enum<E>> Optional<E> parse(E[] constants, String text) {
    return Arrays.stream(constants).filter(c -> id(c).equalsIgnoreCase(text)).findFirst();
  }
}
