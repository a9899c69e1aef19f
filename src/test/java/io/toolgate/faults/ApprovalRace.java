package io.toolgate.faults;

import io.toolgate.faults.Caller.Sent;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Toolgate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Has a call held, decides it once through the admin API, and repeats it on both replicas at the
 * same moment. A repeat that comes too late opens a new approval, which nobody gives.
 */
final class ApprovalRace {
  private static final int REMEMBERED = 8;

  private final Caller caller;
  private final Deque<Probe> earlier = new ArrayDeque<>();

  ApprovalRace(Caller caller) {
    this.caller = caller;
  }

  void run() {
    Replica asked = caller.anyReplica();
    Replica deciding = caller.anyReplica();
    boolean approve = caller.random.nextInt(5) > 0;
    boolean repeatsWait = caller.random.nextBoolean();
    Probe probe = caller.probe(Rules.NEEDS_APPROVAL, 0, false, Probe.Cut.NONE);
    Sent first = caller.send(asked, probe).orElse(null);
    if (first == null || caller.hear(first) != Answer.HELD) {
      return;
    }
    List<Sent> repeats = new ArrayList<>();
    if (repeatsWait) {
      repeatOnBoth(probe, repeats);
    }
    if (approve) {
      caller.tally.approving(probe);
    }
    decide(deciding, first.reply().decision().required("approvalId").asText(), approve);
    repeatOnBoth(probe, repeats);
    repeatOnBoth(probe, repeats);
    // An old call comes back, in case a crash has revived its approval.
    earlier.add(probe);
    if (earlier.size() > REMEMBERED) {
      repeatOnBoth(earlier.remove(), repeats);
    }
    repeats.forEach(caller::hear);
  }

  private void repeatOnBoth(Probe probe, List<Sent> repeats) {
    for (Replica replica : caller.replicas) {
      caller.send(replica, probe).ifPresent(repeats::add);
    }
  }

  /** Waits for the reply, whatever it is: a fault may make the decision fail. */
  private static void decide(Replica replica, String id, boolean approve) {
    String path = "/api/v1/approvals/" + id + (approve ? "/approve" : "/reject");
    replica
        .address()
        .ifPresent(
            address ->
                Agent.at(address.admin().resolve(path))
                    .bearer(Toolgate.ADMIN_TOKEN)
                    .post("{}")
                    .wasCut());
  }
}
