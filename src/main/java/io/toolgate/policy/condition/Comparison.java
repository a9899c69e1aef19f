package io.toolgate.policy.condition;

import io.toolgate.json.JsonValue;

/** An operator together with its values. */
interface Comparison {
  /** Judges a value other than null as met, unmet or unreadable. */
  Reading of(JsonValue argument);
}
