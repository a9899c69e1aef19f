package io.toolgate.config;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where to listen. An IPv6 host has no brackets here. Port 0 picks a free one. */
public record Address(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9._-]*)):)?(\\d{1,5})");

  /** Reads {@code HOST:PORT}, {@code :PORT} (every interface) or {@code PORT} (loopback). */
  public static Optional<Address> parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches() || Integer.parseInt(form.group(3)) > 65535) {
      return Optional.empty();
    }
    String host = requireNonNullElse(form.group(1), requireNonNullElse(form.group(2), "127.0.0.1"));
    return Optional.of(
        new Address(host.isEmpty() ? "0.0.0.0" : host, Integer.parseInt(form.group(3))));
  }

  /** Judged by spelling alone: what a name resolves to can change. */
  public boolean isLoopback() {
    return host.matches("(?i)localhost|127(\\.\\d{1,3}){3}|::1");
  }

  /** Whether both would take the same connections. */
  boolean overlaps(Address other) {
    return port != 0
        && port == other.port
        && (isEveryInterface()
            || other.isEveryInterface()
            || spelledOut().equals(other.spelledOut()));
  }

  private boolean isEveryInterface() {
    return host.equals("0.0.0.0") || host.equals("::");
  }

  private String spelledOut() {
    return host.equalsIgnoreCase("localhost") ? "127.0.0.1" : host;
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
