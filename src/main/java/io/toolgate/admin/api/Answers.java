package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.toolgate.json.JsonValue;
import io.toolgate.policy.Limit;
import io.vertx.core.Future;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Builds response bodies as trees, which needs no reflection in the native image. */
final class Answers {
  private Answers() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ObjectNode items(Stream<? extends JsonNode> items) {
    ObjectNode answer = object();
    items.forEach(answer.putArray("items")::add);
    return answer;
  }

  /** The value exactly as it was written, so that no number is rounded on the way. */
  static JsonNode verbatim(JsonValue value) {
    return JsonNodeFactory.instance.rawValueNode(new RawValue(value.toString()));
  }

  static JsonNode tokens(long millionths) {
    return verbatim(JsonValue.of(Limit.tokens(millionths)));
  }

  /**
   * A resource method that returns this runs on the event loop; one that returns text, on a worker.
   */
  static CompletionStage<String> when(Future<? extends JsonNode> answer) {
    return answer.map(JsonNode::toString).toCompletionStage();
  }
}
