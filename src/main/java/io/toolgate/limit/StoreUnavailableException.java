package io.toolgate.limit;

import io.toolgate.text.Printable;
import org.jspecify.annotations.Nullable;

/** The state store gave no answer. The message names no address, path or secret: agents see it. */
public class StoreUnavailableException extends RuntimeException {
  public StoreUnavailableException(String message) {
    this(message, null);
  }

  public StoreUnavailableException(String message, @Nullable Throwable cause) {
    // An outage raises one for each call, and the stack of an event loop says nothing.
    super(message, cause, false, false);
  }

  /** The message with its cause, for operators. */
  public String detail() {
    Throwable cause = getCause();
    return getMessage()
        + (cause == null
            ? ""
            : " (" + Printable.line(String.valueOf(cause.getMessage()), 300) + ")");
  }
}
