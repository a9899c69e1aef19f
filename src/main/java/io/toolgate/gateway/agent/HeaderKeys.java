package io.toolgate.gateway.agent;

import io.toolgate.mcp.McpHeaders;
import io.vertx.core.http.HttpHeaders;

/** Header names for look-ups on every call. Unlike strings, these keep their case-blind hash. */
public final class HeaderKeys {
  public static final CharSequence SESSION = HttpHeaders.createOptimized(McpHeaders.SESSION);
  public static final CharSequence VERSION = HttpHeaders.createOptimized(McpHeaders.VERSION);
  public static final CharSequence METHOD = HttpHeaders.createOptimized(McpHeaders.METHOD);
  public static final CharSequence NAME = HttpHeaders.createOptimized(McpHeaders.NAME);

  private HeaderKeys() {}
}
