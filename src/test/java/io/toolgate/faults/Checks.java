package io.toolgate.faults;

import io.toolgate.faults.Rules.Limit;
import io.toolgate.faults.Upstream.Arrival;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Judges the upstream's record in one pass, keeping a bit a call and one window of each bucket. */
final class Checks {
  enum Check {
    NO_DENIED_CALL_ARRIVED,
    NONE_ARRIVED_TWICE,
    NO_LIMIT_EXCEEDED,
    NO_APPROVAL_USED_TWICE,
    EVERY_ARRIVAL_AUDITED
  }

  /** How often a check failed, and the first time in words. */
  record Violations(long count, String first) {}

  /**
   * What arrivals are compared with. The sets hold the numbers of calls.
   *
   * @param refused those of which the agent was told that they did not run
   * @param approved those that were approved, each once
   * @param audited those that an audit log has as allowed
   * @param auditFaults what {@code audit verify} said of each log that failed it
   */
  record Evidence(BitSet refused, BitSet approved, BitSet audited, List<String> auditFaults) {}

  private final Evidence evidence;
  private final BitSet arrived = new BitSet();
  private final Map<String, Deque<Arrival>> windows = new HashMap<>();
  private final Map<Check, Violations> violations = new EnumMap<>(Check.class);

  Checks(Evidence evidence) {
    this.evidence = evidence;
    evidence.auditFaults().forEach(fault -> fail(Check.EVERY_ARRIVAL_AUDITED, fault));
  }

  /** Takes the arrivals in their order. */
  void judge(Arrival arrival) {
    Probe probe = arrival.probe();
    int number = probe.number();
    String call = "call " + number + " (" + probe.tool() + ")";
    if (probe.forbidden()) {
      fail(Check.NO_DENIED_CALL_ARRIVED, call + " is forbidden, and arrived");
    } else if (evidence.refused().get(number)) {
      fail(Check.NO_DENIED_CALL_ARRIVED, call + " was refused, and arrived");
    }
    if (!probe.tool().equals(Rules.NEEDS_APPROVAL)) {
      if (arrived.get(number)) {
        fail(Check.NONE_ARRIVED_TWICE, call + " was sent once, and arrived again");
      }
    } else if (!evidence.approved().get(number)) {
      fail(Check.NO_DENIED_CALL_ARRIVED, call + " was never approved, and arrived");
    } else if (arrived.get(number)) {
      fail(Check.NO_APPROVAL_USED_TWICE, call + " was approved once, and arrived again");
    }
    if (!evidence.audited().get(number)) {
      fail(Check.EVERY_ARRIVAL_AUDITED, call + " arrived, and is in no audit log");
    }
    for (Limit limit : Rules.LIMITS) {
      if (limit.tool().equals(probe.tool())) {
        charge(limit, arrival);
      }
    }
    arrived.set(number);
  }

  int arrivals() {
    return arrived.cardinality();
  }

  Map<Check, Violations> violations() {
    return violations;
  }

  /**
   * A call took its tokens at some moment between being sent and arriving. So calls that were both
   * sent and received within one window must fit the limit, and no delay can raise a false alarm.
   */
  private void charge(Limit limit, Arrival arrival) {
    String bucket = limit.tool() + (limit.perIdentity() ? " by " + arrival.probe().identity() : "");
    long opens = arrival.at() - limit.window().toMillis();
    Deque<Arrival> window = windows.computeIfAbsent(bucket, unused -> new ArrayDeque<>());
    window.add(arrival);
    window.removeIf(other -> other.probe().sentAt() <= opens);
    long used =
        window.stream().mapToLong(other -> limit.spend() ? other.probe().amount() : 1).sum();
    if (used > limit.max()) {
      fail(
          Check.NO_LIMIT_EXCEEDED,
          "%s used %d of %d within %d s"
              .formatted(bucket, used, limit.max(), limit.window().toSeconds()));
      // Keeps the window bounded when a gateway limits nothing.
      window.remove();
    }
  }

  private void fail(Check check, String what) {
    violations.merge(
        check,
        new Violations(1, what),
        (old, next) -> new Violations(old.count() + 1, old.first()));
  }
}
