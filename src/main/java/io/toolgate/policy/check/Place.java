package io.toolgate.policy.check;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.condition.Literal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an input schema says about the end of a path. */
sealed interface Place {

  /**
   * The schema describes it.
   *
   * @param types empty if any type is allowed
   * @param choices the only values allowed; empty if there is no such list
   * @param optional whether a valid call can leave it out or make it null
   */
  record Described(
      Set<JsonValue.Type> types,
      List<Literal> choices,
      boolean optional,
      @Nullable JsonValue byDefault)
      implements Place {}

  /** The schema lists an object's members, and this is not among them. */
  record NoSuchKey(String key, Set<String> known) implements Place {}

  /** The path steps into a value that cannot be stepped into in that way. */
  record WrongShape(JsonValue.Type needed, Set<JsonValue.Type> actual) implements Place {}

  /** The schema leaves it open. */
  record Undescribed() implements Place {}
}
