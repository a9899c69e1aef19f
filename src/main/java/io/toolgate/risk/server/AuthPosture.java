package io.toolgate.risk.server;

/** What a server asks of a caller before it lists its tools. */
public enum AuthPosture {
  OPEN("open: it lists its tools to anyone who can reach it"),
  TOKEN("token: it refuses callers without credentials"),
  OAUTH("OAuth: it refuses callers without credentials and names its authorization server"),
  LOCAL("local process: it runs with the rights of the user who starts it"),
  UNKNOWN("unknown");

  private final String summary;

  AuthPosture(String summary) {
    this.summary = summary;
  }

  public String summary() {
    return summary;
  }
}
