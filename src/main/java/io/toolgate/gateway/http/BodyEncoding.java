package io.toolgate.gateway.http;

import io.toolgate.mcp.McpHeaders;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A body is plain UTF-8 JSON and says so: anything else a server might decode differently. */
final class BodyEncoding {
  private static final Pattern JSON_IN_UTF_8 =
      Pattern.compile(
          "application/json\\s*(;\\s*(charset=\"?utf-?8\"?|(?!charset)[\\w-]+=[\\w.-]+)?\\s*){0,8}",
          Pattern.CASE_INSENSITIVE);

  private BodyEncoding() {}

  static @Nullable String problem(MultiMap headers) {
    List<String> types = headers.getAll(HttpHeaders.CONTENT_TYPE);
    if (types.size() != 1
        || !(types.get(0).equals(McpHeaders.JSON)
            || JSON_IN_UTF_8.matcher(types.get(0)).matches())) {
      return "Content-Type must be application/json, in UTF-8";
    }
    boolean compressed =
        !allAre(headers, HttpHeaders.CONTENT_ENCODING, "identity")
            || !allAre(headers, HttpHeaders.TRANSFER_ENCODING, "chunked");
    return compressed ? "compressed bodies are not accepted: send no Content-Encoding" : null;
  }

  private static boolean allAre(MultiMap headers, CharSequence name, String expected) {
    return !headers.contains(name)
        || headers.getAll(name).stream().allMatch(expected::equalsIgnoreCase);
  }
}
