package io.toolgate.block;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.json.JsonValue;
import java.time.Instant;

/**
 * An identity that an operator has stopped.
 *
 * @param reason empty if they gave none
 */
public record Block(String identity, String by, String reason, Instant at) {

  /** The stored form. */
  public String encode() {
    return json().toString();
  }

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    return json.put("identity", identity)
        .put("by", by)
        .put("reason", reason)
        .put("at", at.toString());
  }

  /** The reverse of {@link #encode}. */
  public static Block decode(String encoded) {
    JsonValue json = JsonValue.of(encoded);
    return new Block(
        text(json, "identity"),
        text(json, "by"),
        text(json, "reason"),
        Instant.parse(text(json, "at")));
  }

  private static String text(JsonValue json, String name) {
    return requireNonNull(json.text(name), () -> "a stored block lacks its " + name);
  }
}
