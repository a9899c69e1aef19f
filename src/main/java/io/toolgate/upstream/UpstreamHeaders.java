package io.toolgate.upstream;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Which headers an operator may add to the requests for a server. */
public final class UpstreamHeaders {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");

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

  /**
   * Checks one header.
   *
   * @throws IllegalArgumentException with a message that never repeats the value
   */
  public static void check(String name, String value) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a header name must be one word of letters, digits and dashes");
    }
    if (RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException("the header " + name + " is set by toolgate itself");
    }
    if (!value.chars().allMatch(c -> c == '\t' || (c >= ' ' && c <= '~'))) {
      throw new IllegalArgumentException(
          "the value of the header " + name + " must be printable ASCII on one line");
    }
  }
}
