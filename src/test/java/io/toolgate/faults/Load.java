package io.toolgate.faults;

import io.toolgate.faults.Probe.Cut;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Agents that call both replicas until closed. Only a call that needs approval is ever repeated.
 */
final class Load implements AutoCloseable {
  private static final int CALLERS = 12;
  private static final int APPROVAL_RACES = 3;
  private static final List<Cut> CUTS = List.of(Cut.values());

  /** Calls that race for one bucket. They overrun it however slow the machine is. */
  private static final int BURST = Rules.RATE.max() + 1;

  /**
   * Between an agent's calls. It bounds the records, and leaves a small machine room to restart.
   */
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(15);

  private final List<CompletableFuture<Void>> agents = new ArrayList<>();
  private volatile boolean running = true;
  private volatile boolean cutting;
  private volatile int edition = 1;

  Load(Rig rig, Tally tally, Random seeds) {
    List<Runnable> steps = new ArrayList<>();
    for (int i = 0; i < CALLERS + APPROVAL_RACES; i++) {
      Caller caller = new Caller(i, seeds.nextLong(), rig, tally);
      steps.add(i < CALLERS ? () -> call(caller) : new ApprovalRace(caller)::run);
    }
    for (Runnable step : steps) {
      agents.add(CompletableFuture.runAsync(() -> repeat(step), task -> new Thread(task).start()));
    }
  }

  /** While set, some calls have their connection cut. */
  void cutting(boolean on) {
    cutting = on;
  }

  int edition() {
    return edition;
  }

  /** Says that both replicas have this edition of the policy, so what it denies is forbidden. */
  void inForce(int edition) {
    this.edition = edition;
  }

  /** Waits for the calls in flight, and throws what ended an agent early. */
  @Override
  public void close() {
    running = false;
    CompletableFuture.allOf(agents.toArray(CompletableFuture[]::new)).join();
  }

  private void repeat(Runnable step) {
    while (running) {
      step.run();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private void call(Caller caller) {
    // Often enough that a slow machine, too, soon sees each cut on each replica.
    if (cutting && caller.random.nextBoolean()) {
      cutCall(caller);
      return;
    }
    int choice = caller.random.nextInt(11);
    int amount = 1 + caller.random.nextInt(Rules.LARGEST_PAYMENT);
    int current = edition;
    switch (choice) {
      case 0, 1 -> send(caller, 1, "read", 0, false);
      case 2, 3, 4 -> send(caller, 1, "write", 0, false);
      case 5, 6 -> {
        Rules.Limit limit = Rules.LIMITS.get(caller.random.nextInt(Rules.LIMITS.size()));
        send(caller, BURST, limit.tool(), amount, false);
      }
      case 7 -> send(caller, 1, Rules.ROLLING_CAP.tool(), Rules.LARGEST_PAYMENT + amount, true);
      case 8 -> send(caller, 1, amount % 2 == 0 ? "wipe" : "unlisted", 0, true);
      case 9 -> send(caller, 1, "export", current, false);
      default -> send(caller, 1, "export", current - 1, true);
    }
  }

  /** Sends this many separate calls at once, each to any replica, and waits for their replies. */
  private static void send(Caller caller, int calls, String tool, int amount, boolean forbidden) {
    List<Caller.Sent> sent = new ArrayList<>();
    for (int i = 0; i < calls; i++) {
      caller
          .send(caller.anyReplica(), caller.probe(tool, amount, forbidden, Cut.NONE))
          .ifPresent(sent::add);
    }
    sent.forEach(caller::hear);
  }

  private static void cutCall(Caller caller) {
    Replica replica = caller.anyReplica();
    Cut cut = CUTS.get(caller.random.nextInt(CUTS.size()));
    Probe probe = caller.probe("write", 0, cut == Cut.AGENT_MID_REQUEST, cut);
    replica
        .address()
        .ifPresent(
            address -> caller.tally.add(replica, probe, CutCall.make(caller, address, probe)));
  }
}
