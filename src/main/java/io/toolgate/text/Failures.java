package io.toolgate.text;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Says in one line what went wrong, where Java's own message is only a path, or missing. */
public final class Failures {
  private Failures() {}

  public static String describe(Throwable failure) {
    Throwable cause =
        failure instanceof UncheckedIOException unchecked
            ? Objects.requireNonNull(unchecked.getCause())
            : failure;
    String message =
        cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      message += ": no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      message += ": permission denied";
    } else if (cause instanceof FileAlreadyExistsException) {
      message += ": a file of that name is in the way";
    } else if (cause instanceof NotDirectoryException) {
      message += ": not a folder";
    }
    return Printable.line(message, 500);
  }
}
