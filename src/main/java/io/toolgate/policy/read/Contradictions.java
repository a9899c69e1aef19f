package io.toolgate.policy.read;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.condition.ArgumentPath;
import io.toolgate.policy.condition.Condition;
import io.toolgate.policy.condition.Literal;
import io.toolgate.policy.condition.Operator;
import io.toolgate.policy.condition.Reading;
import io.toolgate.policy.condition.Use;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Spots two conditions on one argument that no value meets: usually an AND meant as an OR. */
final class Contradictions {
  /** Comparing pairs is quadratic, and a person does not write longer clauses. */
  private static final int MAX_CONDITIONS = 32;

  private Contradictions() {}

  static Optional<String> find(List<Condition> conditions, Use use) {
    if (conditions.size() < 2 || conditions.size() > MAX_CONDITIONS) {
      return Optional.empty();
    }
    for (Condition one : conditions) {
      // As a trigger, each condition on a list may be set off by a different element.
      if (use == Use.TRIGGER && one.path().steps().contains(new ArgumentPath.Each())) {
        continue;
      }
      for (Condition other : conditions) {
        if (one.path().equals(other.path()) && excludes(one, other)) {
          return Optional.of(one + ", and " + other);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean excludes(Condition one, Condition other) {
    return switch (one.operator()) {
      case EQ, IN -> one.values().stream().allMatch(value -> rejects(other, value));
      case GT, GTE -> {
        if (other.operator() != Operator.LT && other.operator() != Operator.LTE) {
          yield false;
        }
        int order = number(one).compareTo(number(other));
        yield order > 0
            || (order == 0 && (one.operator() == Operator.GT || other.operator() == Operator.LT));
      }
      case EXISTS -> !one.asksForAbsence() && other.asksForAbsence();
      default -> false;
    };
  }

  private static boolean rejects(Condition condition, Literal value) {
    return condition.compare(JsonValue.of(value.toString())) == Reading.UNMET;
  }

  private static BigDecimal number(Condition condition) {
    return ((Literal.Decimal) condition.values().get(0)).value();
  }
}
