package io.toolgate.policy;

import static java.util.stream.Collectors.joining;

import io.toolgate.policy.condition.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Conditions that are ANDed; an empty list holds.
 *
 * @param rule the pointer to the clause in its policy
 * @param message the author's words for the agent
 */
public record Clause(String rule, List<Condition> conditions, @Nullable String message) {
  public Clause {
    conditions = List.copyOf(conditions);
  }

  /** The conditions in words. */
  public String describe() {
    return conditions.stream().map(Condition::toString).collect(joining(" and "));
  }
}
