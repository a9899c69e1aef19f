package io.toolgate.testing;

/** JSON-RPC messages as text. Ids, params and results are given as JSON and left as written. */
public final class Messages {
  public static final String LEGACY = "2025-11-25";
  public static final String MODERN = "2026-07-28";
  public static final String VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
  public static final String CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";

  private Messages() {}

  public static String request(Object id, String method, String params) {
    return "{\"jsonrpc\":\"2.0\",\"id\":%s,\"method\":\"%s\",\"params\":%s}"
        .formatted(id, method, params);
  }

  public static String call(Object id, String tool, String arguments) {
    return request(id, "tools/call", callParams(tool, arguments));
  }

  public static String callParams(String tool, String arguments) {
    return "{\"name\":%s,\"arguments\":%s}".formatted(Json.string(tool), arguments);
  }

  public static String initializeParams(String revision, String capabilities) {
    return Json.quoted(
            "{'protocolVersion':'%s','capabilities':%s,'clientInfo':{'name':'test','version':'1'}}")
        .formatted(revision, capabilities);
  }

  public static String notification(String method, String params) {
    return "{\"jsonrpc\":\"2.0\",\"method\":\"%s\",\"params\":%s}".formatted(method, params);
  }

  public static String result(Object id, String result) {
    return "{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":%s}".formatted(id, result);
  }

  public static String error(Object id, int code, String message) {
    return "{\"jsonrpc\":\"2.0\",\"id\":%s,\"error\":{\"code\":%d,\"message\":%s}}"
        .formatted(id, code, Json.string(message));
  }

  /** A tool's result that holds one text. */
  public static String text(String text) {
    return "{\"content\":[{\"type\":\"text\",\"text\":%s}]}".formatted(Json.string(text));
  }
}
