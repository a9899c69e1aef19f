package io.toolgate.admin;

import io.toolgate.json.JsonText;

/** A request on the admin port that is answered with an error status and a sentence. */
public final class ApiException extends RuntimeException {
  private final int status;

  public ApiException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  public static ApiException badRequest(String message) {
    return new ApiException(400, message);
  }

  public static ApiException forbidden(String message) {
    return new ApiException(403, message);
  }

  public static ApiException notFound(String message) {
    return new ApiException(404, message);
  }

  public int status() {
    return status;
  }

  public String toJson() {
    return "{\"error\":" + JsonText.quote(String.valueOf(getMessage())) + "}";
  }
}
