package io.toolgate.fuzz;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.toolgate.document.InvalidFileException;
import io.toolgate.document.Problem;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one way in which a file may be refused. */
final class Refusals {
  private Refusals() {}

  /** What was read; null if it was refused with an error that is safe to print. */
  static <T> @Nullable T unlessRefused(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (InvalidFileException refused) {
      assertTrue(
          refused.problems().stream().anyMatch(Problem::isError), "refused without an error");
      assertTrue(
          refused.getMessage().chars().noneMatch(c -> c != '\n' && Character.isISOControl(c)),
          "a control character in the message");
      return null;
    }
  }
}
