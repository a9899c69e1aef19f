package io.toolgate.upstream;

import io.toolgate.json.JsonValue;
import io.toolgate.mcp.ErrorCodes;
import io.toolgate.mcp.Methods;
import io.toolgate.mcp.Replies;
import io.toolgate.mcp.Revisions;
import org.jspecify.annotations.Nullable;

/** What toolgate says where it is itself a server's client: one that can do nothing for it. */
public final class NoCapabilities {
  public static final String INITIALIZE_PARAMS =
      "{\"protocolVersion\":\""
          + Revisions.NEWEST_LEGACY
          + "\",\"capabilities\":{},\"clientInfo\":{\"name\":\"toolgate\",\"version\":\"1\"}}";

  private NoCapabilities() {}

  /** The response to a server's request. */
  public static String answer(JsonValue id, @Nullable String method) {
    return Methods.PING.equals(method)
        ? Replies.result(id, "{}")
        : Replies.error(id, ErrorCodes.METHOD_NOT_FOUND, "this client has no such capability");
  }
}
