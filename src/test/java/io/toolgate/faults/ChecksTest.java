package io.toolgate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.faults.Checks.Check;
import io.toolgate.faults.Upstream.Arrival;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A record that is just within the rules passes, and each doctored one fails its own check. */
class ChecksTest {
  private final List<Arrival> record = new ArrayList<>();
  private final Checks.Evidence evidence =
      new Checks.Evidence(new BitSet(), new BitSet(), new BitSet(), new ArrayList<>());
  private Arrival read;
  private Arrival refund;

  @BeforeEach
  void fillEveryLimit() {
    read = arrive("read", 0, 0, 0, false);
    refund = arrive("refund", 0, 0, 0, false);
    evidence.approved().set(refund.probe().number());
    for (int i = 0; i < Rules.RATE.max(); i++) {
      arrive("search", 0, 0, 0, false);
    }
    arrive("pay", Rules.ROLLING_CAP.max(), 0, 0, false);
    arrive("donate", Rules.DAILY_CAP.max(), 0, 0, false);
  }

  @Test
  void aFullBucketMayBeUsedAgainAWindowLater() {
    arrive("search", 0, 0, Rules.RATE.window().toMillis(), false);
    assertThat(failed()).isEmpty();
  }

  @Test
  void aForbiddenCall() {
    arrive("wipe", 0, 0, 0, true);
    assertThat(failed()).containsExactly(Check.NO_DENIED_CALL_ARRIVED);
  }

  @Test
  void aCallThatTheAgentSawRefused() {
    evidence.refused().set(read.probe().number());
    assertThat(failed()).containsExactly(Check.NO_DENIED_CALL_ARRIVED);
  }

  @Test
  void aCallThatNobodyApproved() {
    arrive("refund", 0, 0, 0, false);
    assertThat(failed()).containsExactly(Check.NO_DENIED_CALL_ARRIVED);
  }

  @Test
  void aCallThatArrivesTwice() {
    record.add(read);
    assertThat(failed()).containsExactly(Check.NONE_ARRIVED_TWICE);
  }

  @Test
  void oneCallTooManyInAWindow() {
    arrive("search", 0, 1, Rules.RATE.window().toMillis() - 1, false);
    assertThat(failed()).containsExactly(Check.NO_LIMIT_EXCEEDED);
  }

  @Test
  void oneUnitOverASpendCap() {
    arrive("donate", 1, 600_000, 600_001, false);
    assertThat(failed()).containsExactly(Check.NO_LIMIT_EXCEEDED);
  }

  @Test
  void anApprovedCallThatRunsTwice() {
    record.add(refund);
    assertThat(failed()).containsExactly(Check.NO_APPROVAL_USED_TWICE);
  }

  @Test
  void aCallThatNoLogHas() {
    evidence.audited().clear(read.probe().number());
    assertThat(failed()).containsExactly(Check.EVERY_ARRIVAL_AUDITED);
  }

  @Test
  void aLogThatDoesNotVerify() {
    evidence.auditFaults().add("record 7 was changed");
    assertThat(failed()).containsExactly(Check.EVERY_ARRIVAL_AUDITED);
  }

  private Arrival arrive(String tool, int amount, long sentAt, long at, boolean forbidden) {
    int number = record.size() + 1;
    var arrival =
        new Arrival(at, new Probe(number, "ann", tool, amount, sentAt, forbidden, Probe.Cut.NONE));
    record.add(arrival);
    evidence.audited().set(number);
    return arrival;
  }

  private Set<Check> failed() {
    Checks checks = new Checks(evidence);
    record.forEach(checks::judge);
    return checks.violations().keySet();
  }
}
