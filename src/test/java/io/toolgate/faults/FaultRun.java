package io.toolgate.faults;

import io.toolgate.faults.Checks.Check;
import io.toolgate.faults.Checks.Violations;
import io.toolgate.testing.Launch;
import io.toolgate.testing.WallClock;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/**
 * What came of one run of load and faults.
 *
 * @param stall why the schedule could not be finished; empty if it was
 */
record FaultRun(
    String diskMethod,
    Map<Fault, Integer> faults,
    Map<Answer, Long> answers,
    int arrivals,
    Map<Check, Violations> violations,
    String stall) {

  static final String DURABLE_REDIS = "--appendonly yes --appendfsync always";

  /** Runs the faults on the rig, which ends with its replicas and its upstream killed. */
  static FaultRun on(Rig rig, long seed, Duration length, Consumer<String> log)
      throws IOException, InterruptedException {
    Random random = new Random(seed);
    Tally tally = new Tally(() -> rig.replicas().forEach(Replica::requireAlive));
    Map<Fault, Integer> faults;
    String stall = "";
    try (Load load = new Load(rig, tally, random)) {
      Schedule schedule = new Schedule(rig, load, tally, random);
      faults = schedule.survived();
      try {
        schedule.run(length, log);
      } catch (AssertionError | RuntimeException e) {
        // The record may well say why, so it is still judged.
        stall = e.toString();
      }
      // Under load and with no chance to flush, so the logs hold only what was written in time.
      rig.replicas().forEach(Replica::kill);
    }
    rig.upstream.kill();
    Checks checks = new Checks(evidence(rig, tally));
    rig.upstream.forEachArrival(checks::judge);
    rig.stdio.arrivals().forEach(checks::judge);
    return new FaultRun(
        rig.steady.disk.method(),
        faults,
        tally.totals(),
        checks.arrivals(),
        checks.violations(),
        stall);
  }

  boolean passed() {
    return violations.isEmpty() && stall.isEmpty();
  }

  String report() {
    List<String> lines = new ArrayList<>();
    lines.add("Faults: " + faults);
    if (!WallClock.canBeSet()) {
      lines.add("The clock was not stepped: that needs libfaketime");
    }
    lines.add("The disk was filled by: " + diskMethod);
    lines.add("Answers: " + answers);
    lines.add("Calls that reached the upstream: " + arrivals);
    for (Check check : Check.values()) {
      Violations found = violations.get(check);
      lines.add(
          found == null
              ? "ok      " + check
              : "FAILED  %s, %d times; first: %s".formatted(check, found.count(), found.first()));
    }
    if (!stall.isEmpty()) {
      lines.add("FAILED  to finish: " + stall);
    }
    return String.join("\n", lines);
  }

  private static Checks.Evidence evidence(Rig rig, Tally tally) throws IOException {
    BitSet audited = new BitSet();
    List<String> auditFaults = new ArrayList<>();
    for (Replica replica : rig.replicas()) {
      replica.collectAudited(audited);
      Launch.Result verified = replica.verifyAudit();
      if (verified.exitCode() != 0) {
        auditFaults.add(
            "the log of %s does not verify: %s%s"
                .formatted(replica.name, verified.out(), verified.err()));
      }
    }
    return new Checks.Evidence(tally.refused(), tally.approved(), audited, auditFaults);
  }
}
