package io.toolgate.pin;

import io.toolgate.json.JsonValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One place where a definition differs from its pin.
 *
 * @param path such as {@code inputSchema.properties.date.type}
 * @param before null if the value is new
 * @param after null if the value is gone
 */
public record Difference(String path, @Nullable JsonValue before, @Nullable JsonValue after) {

  static List<Difference> between(JsonValue before, JsonValue after) {
    List<Difference> differences = new ArrayList<>();
    compare("", before, after, differences);
    return List.copyOf(differences);
  }

  private static void compare(
      String path, @Nullable JsonValue before, @Nullable JsonValue after, List<Difference> into) {
    if (before == null || after == null || before.type() != after.type()) {
      into.add(new Difference(path, before, after));
    } else if (before.isObject()) {
      compareMembers(path.isEmpty() ? "" : path + ".", before, after, into);
    } else if (before.isArray() && before.size() == after.size()) {
      Iterator<JsonValue> others = after.elements().iterator();
      int index = 0;
      for (JsonValue element : before.elements()) {
        compare(path + "[" + index++ + "]", element, others.next(), into);
      }
    } else if (!sameValue(before, after)) {
      into.add(new Difference(path, before, after));
    }
  }

  private static void compareMembers(
      String prefix, JsonValue before, JsonValue after, List<Difference> into) {
    Map<String, JsonValue> others = new LinkedHashMap<>();
    after.members().forEach(member -> others.put(member.name(), member.value()));
    before
        .members()
        .forEach(
            member ->
                compare(
                    prefix + member.name(), member.value(), others.remove(member.name()), into));
    others.forEach((name, value) -> into.add(new Difference(prefix + name, null, value)));
  }

  private static boolean sameValue(JsonValue before, JsonValue after) {
    BigDecimal one = before.asDecimal();
    BigDecimal other = after.asDecimal();
    return (one != null && other != null)
        ? one.compareTo(other) == 0
        : before.asText().equals(after.asText());
  }
}
