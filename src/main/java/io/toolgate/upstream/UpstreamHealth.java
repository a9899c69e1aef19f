package io.toolgate.upstream;

/**
 * What the latest traffic says about a server.
 *
 * @param detail one line for an operator, without secrets
 */
public record UpstreamHealth(Status status, String detail) {
  public static final UpstreamHealth UNUSED = new UpstreamHealth(Status.UNKNOWN, "not used yet");

  /** Whether the last attempt to reach the server worked. */
  public enum Status {
    UNKNOWN,
    UP,
    DOWN
  }

  public static UpstreamHealth up(String detail) {
    return new UpstreamHealth(Status.UP, detail);
  }

  public static UpstreamHealth down(String detail) {
    return new UpstreamHealth(Status.DOWN, detail);
  }
}
