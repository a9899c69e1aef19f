package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.faults.Probe.Cut;
import io.toolgate.testing.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Causes faults one after another, in rounds that have each once. A fault counts only when the
 * agents have seen its effect, have been served during it, and are served in full after it.
 */
final class Schedule {
  private static final int KILLED = 128 + 9;

  /** Longer than any limit's window, and than audit files are kept. */
  private static final Duration STEP = Duration.ofDays(100);

  private final Rig rig;
  private final Load load;
  private final Tally tally;
  private final Random random;
  private final Map<Fault, Integer> survived = new EnumMap<>(Fault.class);

  Schedule(Rig rig, Load load, Tally tally, Random random) {
    this.rig = rig;
    this.load = load;
    this.tally = tally;
    this.random = random;
  }

  Map<Fault, Integer> survived() {
    return survived;
  }

  /** Goes on for this long, and in any case until every fault has happened. */
  void run(Duration length, Consumer<String> log) throws IOException, InterruptedException {
    long start = System.nanoTime();
    awaitEveryKindOfAnswer();
    Deque<Fault> round = new ArrayDeque<>();
    while (survived.size() < Fault.possible().size()
        || System.nanoTime() - start < length.toNanos()) {
      if (round.isEmpty()) {
        List<Fault> all = new ArrayList<>(Fault.possible());
        Collections.shuffle(all, random);
        round.addAll(all);
      }
      Fault fault = round.remove();
      log.accept("%4d s  %s".formatted((System.nanoTime() - start) / 1_000_000_000, fault));
      cause(fault);
      onBoth("write", Answer.ALLOWED);
      linger();
      survived.merge(fault, 1, Integer::sum);
    }
    onBoth(Rules.NEEDS_APPROVAL, Answer.ALLOWED);
  }

  private void awaitEveryKindOfAnswer() {
    for (Replica replica : rig.replicas()) {
      tally.awaitAny(replica, "wipe", Answer.DENIED);
      tally.awaitAny(replica, Rules.NEEDS_APPROVAL, Answer.ALLOWED);
      tally.awaitAny(replica, Rules.NEEDS_APPROVAL, Answer.ALREADY_RUN);
      Rules.LIMITS.forEach(limit -> tally.awaitAny(replica, limit.tool(), Answer.LIMITED));
    }
  }

  private void cause(Fault fault) throws IOException, InterruptedException {
    switch (fault) {
      case KILL_REPLICA -> killReplica();
      case KILL_REDIS -> withoutRedis(rig.redis::kill, this::restartRedis);
      case STALL_REDIS -> withoutRedis(rig.redis::stall, rig.redis::resume);
      case KILL_UPSTREAM -> killUpstream();
      case CUT_CONNECTIONS -> cutConnections();
      case FILL_AUDIT_DISK -> fillAuditDisk();
      case RELOAD_POLICY -> reloadPolicy();
      case PAUSE_WHILE_WRITING_POLICY -> pauseWhileWritingPolicy();
      case PRESS_MEMORY -> new MemoryPressure(rig.restarted, tally).run();
      case FILL_PIPE -> new FullPipe(rig.restarted, rig.stdio, tally).run();
      case STEP_CLOCK_AHEAD -> stepClock(STEP);
      case STEP_CLOCK_BACK -> stepClock(STEP.negated());
    }
  }

  private void killReplica() throws InterruptedException {
    assertThat(rig.restarted.kill()).as("the replica's exit code").isEqualTo(KILLED);
    tally.awaitNext(rig.steady, "write", Answer.ALLOWED);
    linger();
    rig.restarted.start();
  }

  private void withoutRedis(Runnable begin, Runnable end) throws InterruptedException {
    begin.run();
    onBoth("write", Answer.STORE_DOWN);
    onBoth("read", Answer.ALLOWED);
    linger();
    end.run();
  }

  /** Its port may be taken for a moment by one end of another connection. */
  private void restartRedis() {
    eventually().ignoreException(IllegalStateException.class).untilAsserted(rig.redis::restart);
  }

  private void killUpstream() throws InterruptedException {
    assertThat(rig.upstream.kill()).as("the upstream's exit code").isEqualTo(KILLED);
    onBoth("write", Answer.ERROR);
    onBoth("wipe", Answer.DENIED);
    linger();
    rig.upstream.start();
  }

  private void cutConnections() throws InterruptedException {
    load.cutting(true);
    List<String> cuts = EnumSet.complementOf(EnumSet.of(Cut.NONE)).stream().map(Cut::name).toList();
    tally.awaitNext(rig.replicas(), cuts, Answer.BROKEN);
    onBoth("read", Answer.ALLOWED);
    linger();
    load.cutting(false);
  }

  private void fillAuditDisk() throws IOException, InterruptedException {
    int which = random.nextInt(2);
    Replica full = rig.replicas().get(which);
    full.disk.fill(full.process().pid());
    eventually().until(() -> full.process().metric("toolgate_audit_healthy") == 0);
    tally.awaitNext(full, "read", Answer.AUDIT_DOWN);
    tally.awaitNext(rig.replicas().get(1 - which), "write", Answer.ALLOWED);
    linger();
    full.disk.free(full.process().pid());
  }

  /** First a bad edit, which must change nothing, then the next edition. */
  private void reloadPolicy() throws IOException {
    rig.writePolicy("version: \"1\"\ndefault: allow\ntools: {wipe: {action: alow}}\n");
    awaitLastReload(0);
    onBoth("write", Answer.ALLOWED);
    int next = load.edition() + 1;
    rig.writePolicy(Rules.policy(next));
    awaitLastReload(1);
    load.inForce(next);
    onBoth("export", Answer.ALLOWED);
    onBoth("export", Answer.DENIED);
  }

  /** Without its last line the policy would allow {@code wipe}, which the checks would find. */
  private void pauseWhileWritingPolicy() throws IOException, InterruptedException {
    String whole = Rules.policy(load.edition());
    int lastLine = whole.indexOf("  wipe:");
    try (var writer = Files.newBufferedWriter(rig.policyFile())) {
      writer.append(whole, 0, lastLine).flush();
      Thread.sleep(1500);
      writer.append(whole, lastLine, whole.length());
    }
    onBoth("wipe", Answer.DENIED);
  }

  /** The checks find a record that was lost or a token too many. A locked limit stalls this. */
  private void stepClock(Duration step) throws IOException {
    for (Duration offset : List.of(step, Duration.ZERO)) {
      rig.clock.set(offset);
      eventually()
          .alias("a record whose time is off by " + offset)
          .until(() -> daysOffInLastRecord() == offset.toDays());
      tally.awaitNext(rig.restarted, Rules.DAILY_CAP.tool(), Answer.LIMITED);
      tally.awaitNext(rig.restarted, Rules.RATE.tool(), Answer.LIMITED);
      tally.awaitNext(rig.restarted, Rules.RATE.tool(), Answer.ALLOWED);
    }
    tally.awaitNext(rig.restarted, Rules.ROLLING_CAP.tool(), Answer.ALLOWED);
  }

  private long daysOffInLastRecord() throws IOException {
    List<String> records = rig.restarted.recordsSince(rig.restarted.recently());
    Instant time = Instant.parse(Json.parse(records.get(records.size() - 1)).path("time").asText());
    return Math.round(Duration.between(Instant.now(), time).toHours() / 24.0);
  }

  private void awaitLastReload(int successful) {
    for (Replica replica : rig.replicas()) {
      eventually()
          .until(
              () ->
                  replica.process().metric("toolgate_config_last_reload_successful") == successful);
    }
  }

  private void onBoth(String subject, Answer answer) {
    tally.awaitNext(rig.replicas(), List.of(subject), answer);
  }

  /** Varies how long a state lasts. Nothing depends on what happens meanwhile. */
  private void linger() throws InterruptedException {
    Thread.sleep(200 + random.nextInt(1300));
  }
}
