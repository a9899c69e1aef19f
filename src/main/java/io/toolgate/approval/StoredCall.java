package io.toolgate.approval;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.json.JsonValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A held call as it is stored and shown to approvers.
 *
 * @param key see {@link HeldCall#key}
 * @param terms see {@link HeldCall#terms}
 * @param params as the agent wrote them, without {@code _meta}
 * @param reason why the policy holds the call
 * @param approvers an approver must be in a group of every set
 */
public record StoredCall(
    String key,
    String terms,
    String identity,
    String server,
    String tool,
    JsonValue params,
    String rule,
    String reason,
    List<Set<String>> approvers) {

  public JsonValue arguments() {
    JsonValue arguments = params.get("arguments");
    return arguments == null ? JsonValue.EMPTY_OBJECT : arguments;
  }

  /** Every group that is named, sorted. */
  public List<String> groups() {
    return approvers.stream().flatMap(Set::stream).distinct().sorted().toList();
  }

  /** The stored form. The params are a string, so their nesting does not count against a reader. */
  public String encode() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("key", key).put("terms", terms).put("identity", identity).put("server", server);
    json.put("tool", tool).put("params", params.toString()).put("rule", rule).put("reason", reason);
    ArrayNode sets = json.putArray("approvers");
    for (Set<String> groups : approvers) {
      groups.stream().sorted().forEach(sets.addArray()::add);
    }
    return json.toString();
  }

  /** The reverse of {@link #encode}. */
  public static StoredCall decode(String encoded) {
    JsonValue json = JsonValue.of(encoded);
    List<Set<String>> approvers = new ArrayList<>();
    for (JsonValue set : member(json, "approvers").elements()) {
      Set<String> groups = new HashSet<>();
      set.elements().forEach(group -> groups.add(group.asText()));
      approvers.add(Set.copyOf(groups));
    }
    return new StoredCall(
        member(json, "key").asText(),
        member(json, "terms").asText(),
        member(json, "identity").asText(),
        member(json, "server").asText(),
        member(json, "tool").asText(),
        JsonValue.of(member(json, "params").asText()),
        member(json, "rule").asText(),
        member(json, "reason").asText(),
        List.copyOf(approvers));
  }

  private static JsonValue member(JsonValue json, String name) {
    return requireNonNull(json.get(name), () -> "a stored call lacks its " + name);
  }
}
