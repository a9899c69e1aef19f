package io.toolgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** One HTTP request exactly as a {@link RecordingServer} got it. */
public record Received(String httpMethod, String uri, MultiMap headers, Buffer bytes) {

  public String body() {
    return bytes.toString(UTF_8);
  }

  /** The body as a tree; a missing node if it is empty or no JSON. */
  public JsonNode json() {
    try {
      return Json.parse(body());
    } catch (IllegalArgumentException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** The JSON-RPC method; for a request without one, such as GET, the HTTP method. */
  public String method() {
    return json().path("method").asText(httpMethod);
  }

  public JsonNode params() {
    return json().path("params");
  }

  /** The id as JSON text, ready to be put into a reply. */
  public String id() {
    return json().path("id").toString();
  }

  public String tool() {
    return params().path("name").asText();
  }

  public @Nullable String header(String name) {
    return headers.get(name);
  }

  @Override
  public String toString() {
    String body = body();
    return httpMethod + " " + uri + " " + body.substring(0, Math.min(300, body.length()));
  }
}
