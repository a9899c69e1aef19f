package io.toolgate.audit;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** The audit log cannot be written or read. The message is for an operator, not for an agent. */
public final class AuditException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public AuditException(String message) {
    super(message, null, true, false);
  }

  public AuditException(String doing, IOException cause) {
    super(doing + ": " + describe(cause), cause);
  }

  /** The JDK's messages for the commonest failures are a bare path. */
  private static String describe(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied on " + cause.getMessage();
    }
    if (cause instanceof NoSuchFileException) {
      return cause.getMessage() + " does not exist";
    }
    if (cause instanceof FileAlreadyExistsException) {
      return cause.getMessage() + " is in the way";
    }
    return cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
  }
}
