package io.toolgate.policy;

import static java.util.Objects.requireNonNull;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.condition.ArgumentPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The entries that apply to a name, all of which must pass. Whatever does not depend on the
 * arguments is worked out once, so that most allowed calls get the same decision object.
 */
final class Plan implements Route {
  private final List<Entry> entries;
  private final @Nullable Clause denial;
  private final Clause[] require;
  private final Clause[] denyIf;
  private final Meter[] metersOfAmounts;
  private final ApprovalRule[] approvals;
  private final Decision.Allow allow;

  /** The first entry is the one that admits the name. */
  Plan(List<Entry> entries, Function<Entry, Evidence> evidenceOf) {
    List<Clause> require = new ArrayList<>();
    List<Clause> denyIf = new ArrayList<>();
    List<Meter> metersOfAmounts = new ArrayList<>();
    List<ApprovalRule> approvals = new ArrayList<>();
    List<Charge> fixedCharges = new ArrayList<>();
    Clause denial = null;
    Evidence evidence = Evidence.NONE;
    for (Entry entry : entries) {
      denial = denial == null ? entry.denial() : denial;
      require.addAll(entry.require());
      denyIf.addAll(entry.denyIf());
      approvals.addAll(entry.approvals());
      evidence = evidence.and(evidenceOf.apply(entry));
      for (Meter meter : entry.meters()) {
        if (meter.amountFrom() == null) {
          Charges.add(fixedCharges, new Charge(meter.limit(), meter.increment()));
        } else {
          metersOfAmounts.add(meter);
        }
      }
    }
    this.entries = List.copyOf(entries);
    this.denial = denial;
    this.require = require.toArray(new Clause[0]);
    this.denyIf = denyIf.toArray(new Clause[0]);
    this.metersOfAmounts = metersOfAmounts.toArray(new Meter[0]);
    this.approvals = approvals.toArray(new ApprovalRule[0]);
    this.allow = new Decision.Allow(entries.get(0).rule(), List.copyOf(fixedCharges), evidence);
  }

  Entry admittedBy() {
    return entries.get(0);
  }

  boolean isDenied() {
    return denial != null;
  }

  @Override
  public Decision decide(
      String name, JsonValue arguments, @Nullable List<Explanation.Check> checks) {
    if (denial != null) {
      return deny(denial.rule(), Reasons.denied(name, denial.message()));
    }
    for (Clause clause : require) {
      Finding found = Finding.of(clause, Explanation.Kind.REQUIRE, arguments, checks);
      if (found instanceof Finding.OtherCase other) {
        return deny(clause.rule(), Reasons.otherCase(name, other.path()));
      } else if (found instanceof Finding.Stops stops) {
        return deny(clause.rule(), Reasons.unmet(name, clause, stops.failed(), stops.doubt()));
      }
    }
    for (Clause clause : denyIf) {
      Finding found = Finding.of(clause, Explanation.Kind.DENY_IF, arguments, checks);
      if (found instanceof Finding.OtherCase other) {
        return deny(clause.rule(), Reasons.otherCase(name, other.path()));
      } else if (found instanceof Finding.Triggers triggers) {
        return deny(clause.rule(), Reasons.triggered(name, clause, triggers.doubt()));
      }
    }
    Decision charged = metersOfAmounts.length == 0 ? allow : charge(name, arguments);
    return approvals.length > 0 && charged instanceof Decision.Allow allowed
        ? holdIfAsked(name, arguments, allowed, checks)
        : charged;
  }

  private Decision charge(String name, JsonValue arguments) {
    List<Charge> charges = new ArrayList<>(allow.charges());
    for (Meter meter : metersOfAmounts) {
      ArgumentPath path = requireNonNull(meter.amountFrom());
      Amount amount = Amount.at(path, arguments);
      String fault = amount.fault();
      if (fault != null) {
        return deny(meter.limit().rule(), Reasons.badAmount(name, path, fault));
      }
      Charges.add(charges, new Charge(meter.limit(), amount.millionths()));
    }
    return new Decision.Allow(
        allow.rule(), Collections.unmodifiableList(charges), allow.evidence());
  }

  private Decision holdIfAsked(
      String name,
      JsonValue arguments,
      Decision.Allow allowed,
      @Nullable List<Explanation.Check> checks) {
    Decision.Hold hold = null;
    for (ApprovalRule approval : approvals) {
      Clause clause = approval.when();
      Finding found = Finding.of(clause, Explanation.Kind.REQUIRE_APPROVAL_IF, arguments, checks);
      if (found instanceof Finding.OtherCase other) {
        return deny(clause.rule(), Reasons.otherCase(name, other.path()));
      } else if (found instanceof Finding.Triggers triggers) {
        var next =
            new Decision.Hold(
                clause.rule(),
                Reasons.held(name, clause, triggers.doubt()),
                allowed.charges(),
                approval.timeout(),
                approval.approvers().isEmpty() ? List.of() : List.of(approval.approvers()),
                approval.digest(),
                allowed.evidence());
        hold = hold == null ? next : Holds.merge(hold, next, next.charges(), next.evidence());
      }
    }
    return hold == null ? allowed : hold;
  }

  private Decision deny(String rule, String reason) {
    return new Decision.Deny(rule, reason, allow.evidence());
  }

  @Override
  public Standing standing() {
    if (denial != null) {
      return new Standing(Standing.Kind.DENIED, denial.rule(), List.of());
    }
    List<Charge> buckets = new ArrayList<>(allow.charges());
    for (Meter meter : metersOfAmounts) {
      Charges.add(buckets, new Charge(meter.limit(), 0));
    }
    List<Limit> limits = buckets.stream().map(Charge::limit).toList();
    for (Clause clause : denyIf) {
      if (clause.conditions().isEmpty()) {
        return new Standing(Standing.Kind.DENIED, clause.rule(), List.of());
      }
    }
    for (ApprovalRule approval : approvals) {
      if (approval.when().conditions().isEmpty()) {
        return new Standing(Standing.Kind.HELD, approval.when().rule(), limits);
      }
    }
    boolean open = require.length + denyIf.length + approvals.length == 0;
    return new Standing(
        open ? Standing.Kind.ALLOWED : Standing.Kind.CONDITIONAL, allow.rule(), limits);
  }

  @Override
  public List<String> entryRules() {
    return entries.stream().map(Entry::rule).toList();
  }
}
