package io.toolgate.mcp;

import io.toolgate.json.JsonValue;
import io.toolgate.text.CaseFold;
import io.toolgate.text.Printable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of one protocol object, read in a pass that also refuses their look-alikes. */
final class ProtocolKeys {
  private final String[] names;
  private final Map<String, Integer> indexBySpelling = new HashMap<>();

  ProtocolKeys(String... names) {
    this.names = names.clone();
    for (int i = 0; i < names.length; i++) {
      indexBySpelling.put(names[i], i);
      indexBySpelling.put(CaseFold.fold(names[i]), i);
      // Some servers also take a field by its snake-case name.
      indexBySpelling.put(CaseFold.fold(names[i].replaceAll("([A-Z])", "_$1")), i);
    }
  }

  /** The value of each key, in the constructor's order. */
  @Nullable JsonValue[] read(JsonValue object, @Nullable JsonValue id)
      throws MalformedMessageException {
    var usual = object.only(names);
    if (usual != null) {
      return usual;
    }
    @Nullable JsonValue[] values = new JsonValue[names.length];
    for (JsonValue.Member member : object.members()) {
      Integer index = indexBySpelling.get(member.name());
      if (index == null) {
        index = indexBySpelling.get(CaseFold.fold(member.name()));
      }
      if (index == null) {
        continue;
      } else if (!names[index].equals(member.name())) {
        throw new MalformedMessageException(
            ErrorCodes.INVALID_REQUEST,
            id,
            "the key \"%s\" differs from \"%s\" only in letter case, so a server might read it as that"
                .formatted(Printable.line(member.name()), names[index]));
      }
      values[index] = member.value();
    }
    return values;
  }
}
