package io.toolgate.admin.api;

import io.toolgate.admin.ApiException;
import io.toolgate.admin.access.RequestBody;
import io.toolgate.json.JsonValue;
import io.toolgate.json.MalformedJsonException;
import io.toolgate.json.StrictJson;
import io.toolgate.text.Printable;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;

/** A request's JSON object, read as strictly as an agent's message. No body is an empty object. */
final class Body {
  private static final int MAX_TEXT_LENGTH = 1000;

  private final JsonValue object;

  private Body(JsonValue object) {
    this.object = object;
  }

  /** A key that is not among {@code keys} is refused, so that a typo is not silently ignored. */
  static Body read(RoutingContext request, String... keys) {
    byte[] bytes = RequestBody.of(request);
    JsonValue object;
    try {
      object = bytes.length == 0 ? JsonValue.EMPTY_OBJECT : StrictJson.parse(bytes);
    } catch (MalformedJsonException e) {
      throw ApiException.badRequest("The body is not valid JSON: " + e.getMessage());
    }
    if (!object.isObject()) {
      throw ApiException.badRequest("The body must be a JSON object.");
    }
    for (JsonValue.Member member : object.members()) {
      if (!List.of(keys).contains(member.name())) {
        throw ApiException.badRequest(
            "Unknown key `%s`. The keys are: %s."
                .formatted(Printable.line(member.name(), 60), String.join(", ", keys)));
      }
    }
    return new Body(object);
  }

  String text(String key) {
    return optionalText(key)
        .orElseThrow(() -> ApiException.badRequest("`" + key + "` is required."));
  }

  /** Empty text counts as none. */
  Optional<String> optionalText(String key) {
    Optional<JsonValue> value = member(key);
    if (value.isPresent()
        && (!value.get().isString() || value.get().asText().length() > MAX_TEXT_LENGTH)) {
      throw ApiException.badRequest(
          "`%s` must be text of at most %d characters.".formatted(key, MAX_TEXT_LENGTH));
    }
    return value.map(JsonValue::asText).filter(text -> !text.isEmpty());
  }

  Optional<JsonValue> optionalObject(String key) {
    Optional<JsonValue> value = member(key);
    if (value.isPresent() && !value.get().isObject()) {
      throw ApiException.badRequest("`" + key + "` must be a JSON object.");
    }
    return value;
  }

  private Optional<JsonValue> member(String key) {
    return Optional.ofNullable(object.get(key)).filter(value -> !value.isNull());
  }
}
