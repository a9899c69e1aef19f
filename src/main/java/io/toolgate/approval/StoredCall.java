package io.toolgate.approval;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.toolgate.json.JsonValue;
import io.toolgate.people.Person;
import io.toolgate.policy.Decision.Holder;
import io.toolgate.policy.Waiver;
import io.toolgate.secret.SecretMask;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A held call as it is stored and shown to approvers.
 *
 * @param key the same for every repeat of the call
 * @param terms see {@link HeldCall#terms}
 * @param params as the agent wrote them, without {@code _meta} and the secrets that the policy
 *     found
 * @param reason why the policy holds the call
 * @param approvers an approver must be in a group of every set
 * @param holders every rule that holds it; only the first, if an earlier version stored it
 * @param person as the caller's access token named them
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
    List<Set<String>> approvers,
    List<Holder> holders,
    HoldOrigin origin,
    @Nullable Person person) {

  public JsonValue arguments() {
    JsonValue arguments = params.get("arguments");
    return arguments == null ? JsonValue.EMPTY_OBJECT : arguments;
  }

  /** Whether the arguments may differ from the call's, by a secret that was taken out. */
  public boolean isRedacted() {
    return hasMark(params);
  }

  static boolean hasMark(JsonValue params) {
    return params.anyString(true, text -> text.contains(SecretMask.MARK_START));
  }

  /** Every group that is named, sorted. */
  public List<String> groups() {
    return approvers.stream().flatMap(Set::stream).distinct().sorted().toList();
  }

  /** The identity with its name. */
  public String who() {
    return person == null ? identity : person.title();
  }

  /** Such as "bot calling refund on shop". */
  public String title() {
    return who() + " calling " + tool + " on " + server;
  }

  /** Such as "a member of finance or leads who is also a member of legal". */
  public String whoMayDecide() {
    return approvers.isEmpty()
        ? "any approver"
        : approvers.stream()
            .map(groups -> "a member of " + String.join(" or ", new TreeSet<>(groups)))
            .collect(Collectors.joining(" who is also "));
  }

  /** Adds {@code heldBy}, as it is both stored and published. */
  void putHolders(ObjectNode json) {
    ArrayNode heldBy = json.putArray("heldBy");
    for (Holder holder : holders) {
      ObjectNode item =
          heldBy.addObject().put("rule", holder.rule()).put("reason", holder.reason());
      holder.approvers().stream().sorted().forEach(item.putArray("approvers")::add);
    }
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
    putHolders(json);
    ObjectNode from = json.putObject("origin").put("file", origin.file());
    origin.entries().stream().sorted().forEach(from.putArray("entries")::add);
    Waiver waiver = origin.waiver();
    if (waiver != null) {
      from.putRawValue("waiver", new RawValue(waiver.encode()));
    }
    if (person != null) {
      json.set("person", person.json());
    }
    return json.toString();
  }

  /** The reverse of {@link #encode}, from its UTF-8. */
  public static StoredCall decode(byte[] encoded) {
    JsonValue json = JsonValue.of(encoded);
    JsonValue heldBy = json.get("heldBy");
    JsonValue origin = json.get("origin");
    JsonValue waiver = json.at("origin", "waiver");
    return new StoredCall(
        member(json, "key").asText(),
        member(json, "terms").asText(),
        member(json, "identity").asText(),
        member(json, "server").asText(),
        member(json, "tool").asText(),
        JsonValue.of(member(json, "params").asText()),
        member(json, "rule").asText(),
        member(json, "reason").asText(),
        items(member(json, "approvers")).map(StoredCall::texts).toList(),
        heldBy == null
            ? List.of(holder(json, Set.of()))
            : items(heldBy).map(item -> holder(item, texts(member(item, "approvers")))).toList(),
        origin == null
            ? HoldOrigin.UNKNOWN
            : new HoldOrigin(
                member(origin, "file").asText(),
                texts(member(origin, "entries")),
                waiver == null ? null : Waiver.decode(waiver)),
        Person.decode(json.atOrEmpty("person")).orElse(null));
  }

  private static Holder holder(JsonValue json, Set<String> approvers) {
    return new Holder(member(json, "rule").asText(), member(json, "reason").asText(), approvers);
  }

  private static Set<String> texts(JsonValue list) {
    return items(list).map(JsonValue::asText).collect(Collectors.toUnmodifiableSet());
  }

  private static Stream<JsonValue> items(JsonValue list) {
    return StreamSupport.stream(list.elements().spliterator(), false);
  }

  private static JsonValue member(JsonValue json, String name) {
    return requireNonNull(json.get(name), () -> "a stored call lacks its " + name);
  }
}
