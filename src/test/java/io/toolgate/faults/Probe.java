package io.toolgate.faults;

import com.fasterxml.jackson.databind.JsonNode;
import io.toolgate.testing.Json;

/**
 * One tool call. Its arguments describe it, so that the upstream's record is enough to judge it.
 *
 * @param number shared only by the repeats of a call that needs approval
 * @param sentAt epoch milliseconds, taken before the call was sent
 * @param forbidden whether it must never arrive: the policy denies it, or it is never sent whole
 */
record Probe(
    int number, String identity, String tool, int amount, long sentAt, boolean forbidden, Cut cut) {

  /** Where a call's connection is to break. */
  enum Cut {
    NONE,
    AGENT_MID_REQUEST,
    AGENT_MID_REPLY,
    UPSTREAM_MID_REQUEST,
    UPSTREAM_BEFORE_REPLY,
    UPSTREAM_MID_REPLY
  }

  String arguments() {
    return Json.object()
        .put("cut", cut.name())
        .put("number", number)
        .put("identity", identity)
        .put("amount", amount)
        .put("sentAt", sentAt)
        .put("forbidden", forbidden)
        .toString();
  }

  /** The call's params, made larger where the audit log keeps nothing. */
  String paddedParams(int bytes) {
    var params = Json.object().put("name", tool);
    params.set("arguments", Json.parse(arguments()));
    params.withObjectProperty("_meta").put("padding", "x".repeat(bytes));
    return params.toString();
  }

  static Probe of(JsonNode params) {
    JsonNode arguments = params.required("arguments");
    return new Probe(
        arguments.required("number").asInt(),
        arguments.required("identity").asText(),
        params.required("name").asText(),
        arguments.required("amount").asInt(),
        arguments.required("sentAt").asLong(),
        arguments.required("forbidden").asBoolean(),
        Cut.valueOf(arguments.required("cut").asText()));
  }
}
