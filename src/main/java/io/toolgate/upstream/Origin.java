package io.toolgate.upstream;

import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where an HTTP URL connects to. */
public record Origin(boolean tls, String host, int port) {
  // URI.getHost() is null for names with an underscore, which Docker Compose gives its services.
  private static final Pattern AUTHORITY =
      Pattern.compile("([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+])(?::([0-9]{1,5}))?");

  /**
   * The origin of an http or https URL.
   *
   * @throws IllegalArgumentException if it has no usable host and port
   */
  public static Origin of(URI url) {
    Matcher authority =
        AUTHORITY.matcher(url.getRawAuthority() == null ? "" : url.getRawAuthority());
    if (!authority.matches()) {
      throw new IllegalArgumentException("the URL needs a host, as in http://localhost:3000/mcp");
    }
    boolean tls = "https".equalsIgnoreCase(url.getScheme());
    int usualPort = tls ? 443 : 80;
    int port = authority.group(2) == null ? usualPort : Integer.parseInt(authority.group(2));
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("the URL's port must be between 1 and 65535");
    }
    return new Origin(tls, authority.group(1).toLowerCase(Locale.ROOT), port);
  }
}
