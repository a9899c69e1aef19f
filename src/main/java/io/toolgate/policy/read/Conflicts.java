package io.toolgate.policy.read;

import io.toolgate.document.Problems;
import io.toolgate.policy.Clause;
import io.toolgate.policy.Definition;
import io.toolgate.policy.Entry;
import io.toolgate.policy.Limit;
import io.toolgate.policy.Meter;
import io.toolgate.policy.condition.Use;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Finds errors that no single key shows: buckets defined twice, clauses that cannot hold. */
final class Conflicts {

  private final Problems problems;
  private final Sources sources;
  private final Map<Bucket, Limit> buckets = new HashMap<>();

  Conflicts(Problems problems, Sources sources) {
    this.problems = problems;
    this.sources = sources;
  }

  void check(Definition definition) {
    definition.entries().forEach(this::check);
  }

  private void check(Entry entry) {
    Map<Bucket, Meter> own = new HashMap<>();
    for (Meter meter : entry.meters()) {
      Limit limit = meter.limit();
      Limit first = buckets.putIfAbsent(Bucket.of(limit), limit);
      Meter sibling = own.putIfAbsent(Bucket.of(limit), meter);
      if (first != null && !agree(first, limit)) {
        conflict(limit, first, "is defined differently");
      } else if (sibling != null && !chargeAlike(sibling, meter)) {
        conflict(limit, sibling.limit(), "is charged differently");
      }
    }
    entry.require().forEach(clause -> checkSatisfiable(clause, Use.REQUIREMENT));
    entry.denyIf().forEach(clause -> checkSatisfiable(clause, Use.TRIGGER));
    entry.approvals().forEach(approval -> checkSatisfiable(approval.when(), Use.TRIGGER));
  }

  private static boolean agree(Limit one, Limit other) {
    return one.max() == other.max() && one.calendar() == other.calendar();
  }

  private static boolean chargeAlike(Meter one, Meter other) {
    return one.increment() == other.increment()
        && Objects.equals(one.amountFrom(), other.amountFrom());
  }

  private void conflict(Limit limit, Limit first, String how) {
    problems.error(
        sources.position(limit.rule()),
        "this limit shares its bucket with the one on line "
            + sources.position(first.rule()).line()
            + ", which "
            + how,
        "make the two agree, or give each a `counter` of its own");
  }

  private void checkSatisfiable(Clause clause, Use use) {
    Contradictions.find(clause.conditions(), use)
        .ifPresent(
            contradiction ->
                problems.error(
                    sources.position(clause.rule()),
                    "no value can meet both of these conditions: " + contradiction,
                    use == Use.TRIGGER
                        ? "conditions in one item are ANDed; for either of them, give each an item of its own"
                        : "all conditions must hold; for a choice of values, use `in`"));
  }
}
