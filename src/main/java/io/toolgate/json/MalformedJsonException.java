package io.toolgate.json;

/** The bytes are not one unambiguous JSON document. The message never quotes their values. */
public final class MalformedJsonException extends Exception {
  private static final long serialVersionUID = 1L;

  MalformedJsonException(String message) {
    super(message, null, false, false);
  }
}
