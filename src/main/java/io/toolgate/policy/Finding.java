package io.toolgate.policy;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.condition.ArgumentPath;
import io.toolgate.policy.condition.Condition;
import io.toolgate.policy.condition.Reading;
import io.toolgate.policy.condition.Use;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one clause makes of a call. */
sealed interface Finding {

  /** The clause has nothing against the call. */
  enum Passes implements Finding {
    PASSES
  }

  /** A requirement is not met. */
  record Stops(Condition failed, String doubt) implements Finding {}

  /** Every condition of a {@code deny_if} or an approval rule holds. */
  record Triggers(String doubt) implements Finding {}

  /** The policy and the server might read different members as the one at this path. */
  record OtherCase(ArgumentPath path) implements Finding {}

  /** Reads every condition even when the answer is known, so that their order never matters. */
  static Finding of(
      Clause clause,
      Explanation.Kind kind,
      JsonValue arguments,
      @Nullable List<Explanation.Check> checks) {
    Use use = kind == Explanation.Kind.REQUIRE ? Use.REQUIREMENT : Use.TRIGGER;
    List<Explanation.Observation> seen = checks == null ? null : new ArrayList<>();
    Condition failed = null;
    ArgumentPath otherCase = null;
    String doubt = "";
    for (int i = 0; i < clause.conditions().size(); i++) {
      Condition condition = clause.conditions().get(i);
      Reading reading = condition.read(arguments, use);
      boolean holds = condition.holds(reading, use);
      if (reading == Reading.OTHER_CASE) {
        otherCase = condition.path();
      } else if (failed == null && doubt.isEmpty() && holds == (use == Use.TRIGGER)) {
        doubt = Reasons.doubt(condition, reading);
      }
      failed = failed == null && !holds ? condition : failed;
      if (seen != null) {
        String saw = condition.path().show(arguments);
        seen.add(new Explanation.Observation(condition.toString(), saw, reading, holds));
      }
    }
    if (checks != null && seen != null) {
      checks.add(new Explanation.Check(clause.rule(), kind, failed == null, seen));
    }
    if (otherCase != null) {
      return new OtherCase(otherCase);
    } else if (use == Use.TRIGGER) {
      return failed == null ? new Triggers(doubt) : Passes.PASSES;
    }
    return failed == null ? Passes.PASSES : new Stops(failed, doubt);
  }
}
