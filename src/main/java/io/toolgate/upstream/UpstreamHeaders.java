package io.toolgate.upstream;

import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import java.util.Locale;
import java.util.Set;

/** Which headers an operator may add to the requests for a server. */
public final class UpstreamHeaders {

  /** These frame the message or the session, so the transport alone sets them. */
  private static final Set<String> RESERVED =
      Set.of(
          "accept-encoding",
          "connection",
          "content-encoding",
          "content-length",
          "expect",
          "keep-alive",
          "mcp-session-id",
          "te",
          "trailer",
          "transfer-encoding",
          "upgrade");

  private UpstreamHeaders() {}

  public static boolean isName(String name) {
    return !name.isEmpty() && HttpHeaderValidationUtil.validateToken(name) < 0;
  }

  public static boolean isReserved(String name) {
    return RESERVED.contains(name.toLowerCase(Locale.ROOT));
  }

  /**
   * Checks one header.
   *
   * @throws IllegalArgumentException with a message that never repeats the value
   */
  public static void check(String name, String value) {
    if (!isName(name)) {
      throw new IllegalArgumentException(
          "a header name must be one word of letters, digits and dashes");
    }
    if (isReserved(name)) {
      throw new IllegalArgumentException("the header " + name + " is set by toolgate itself");
    }
    if (!value.chars().allMatch(c -> c == '\t' || (c >= ' ' && c <= '~'))) {
      throw new IllegalArgumentException(
          "the value of the header " + name + " must be printable ASCII on one line");
    }
  }
}
