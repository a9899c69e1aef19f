package io.toolgate.mcp;

import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import org.jspecify.annotations.Nullable;

/** Writes JSON-RPC messages. Ids are repeated exactly as they came. */
public final class Replies {
  private Replies() {}

  public static String result(JsonValue id, String resultJson) {
    return "{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":" + resultJson + "}";
  }

  public static String error(@Nullable JsonValue id, int code, String message) {
    return error(id, code, message, null);
  }

  public static String error(
      @Nullable JsonValue id, int code, String message, @Nullable String dataJson) {
    return "{\"jsonrpc\":\"2.0\",\"id\":"
        + id
        + ",\"error\":{\"code\":"
        + code
        + ",\"message\":"
        + JsonText.quote(message)
        + (dataJson == null ? "" : ",\"data\":" + dataJson)
        + "}}";
  }

  public static String notification(String method, String paramsJson) {
    return "{\"jsonrpc\":\"2.0\",\"method\":"
        + JsonText.quote(method)
        + ",\"params\":"
        + paramsJson
        + "}";
  }
}
