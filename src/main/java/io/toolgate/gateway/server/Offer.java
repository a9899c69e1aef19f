package io.toolgate.gateway.server;

import static java.util.Objects.requireNonNullElse;

import io.toolgate.crypto.Digests;
import io.toolgate.decision.ListedNames;
import io.toolgate.json.JsonValue;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tool definitions as a server listed them. Connections that were offered the same share one.
 *
 * @param byName in the server's order; a name has several definitions if it was listed twice
 * @param key equal for offers of the same bytes
 */
public record Offer(
    Map<String, List<JsonValue>> byName, ListedNames names, String key, long bytes) {
  public static final Offer NONE = new Offer(Map.of(), ListedNames.NONE, "", 0);

  /** What a definition takes beyond its text. */
  private static final int OVERHEAD_BYTES = 200;

  /** These tools, and those of {@code earlier} that they do not name. It reads all their bytes. */
  static Offer of(Iterable<JsonValue> tools, @Nullable Offer earlier) {
    Map<String, List<JsonValue>> listed = new LinkedHashMap<>();
    for (JsonValue tool : tools) {
      listed
          .computeIfAbsent(requireNonNullElse(tool.text("name"), ""), name -> new ArrayList<>(1))
          .add(tool.detached());
    }
    listed.replaceAll((name, definitions) -> List.copyOf(definitions));
    Map<String, List<JsonValue>> byName =
        new LinkedHashMap<>(earlier == null ? Map.of() : earlier.byName);
    byName.putAll(listed);
    List<JsonValue> all = flatten(byName);
    long bytes = all.stream().mapToLong(tool -> tool.length() + OVERHEAD_BYTES).sum();
    return new Offer(byName, ListedNames.of(byName.keySet()), keyOf(all), bytes);
  }

  /** The key of the offer that has just these definitions, in this order. */
  static String keyOf(Iterable<JsonValue> tools) {
    MessageDigest digest = Digests.newSha256();
    tools.forEach(tool -> digest.update(tool.asByteBuffer()));
    return HexFormat.of().formatHex(digest.digest());
  }

  /** None if the tool is not offered. */
  public List<JsonValue> definitions(String tool) {
    return byName.getOrDefault(tool, List.of());
  }

  /** The offer's own copy of a definition if it has one, so that no second is kept. */
  public JsonValue copyOf(String tool, JsonValue definition) {
    List<JsonValue> own = definitions(tool);
    return own.size() == 1 && own.get(0).equals(definition) ? own.get(0) : definition;
  }

  List<JsonValue> all() {
    return flatten(byName);
  }

  private static List<JsonValue> flatten(Map<String, List<JsonValue>> byName) {
    return byName.values().stream().flatMap(List::stream).toList();
  }
}
