package io.toolgate.policy;

import java.util.Locale;

/** Who shares one bucket of a limit. */
public enum Scope {
  /** One agent session on one server. */
  SESSION,
  /** All sessions of one identity on one server. */
  IDENTITY,
  /** Everybody who calls one server. */
  SERVER,
  /** Everybody, on every server. */
  GLOBAL;

  /** The scope as a policy spells it. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
