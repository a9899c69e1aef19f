package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.awaitility.core.ConditionTimeoutException;

/** What the agents did and were told: counters, and two bits for each call. */
final class Tally {
  /** Only a run that fails uses it up. */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Map<String, Long> counts = new TreeMap<>();
  private final Map<Answer, Long> totals = new TreeMap<>();
  private final BitSet refused = new BitSet();
  private final BitSet approved = new BitSet();
  private final Runnable requireHealth;
  private int lastNumber;

  /** Every wait keeps running {@code requireHealth}, which throws if waiting has become futile. */
  Tally(Runnable requireHealth) {
    this.requireHealth = requireHealth;
  }

  synchronized int nextNumber() {
    return ++lastNumber;
  }

  /** A call that is about to be sent, and whose connection is to stay whole. */
  Probe probe(String identity, String tool, int amount, boolean forbidden) {
    return new Probe(
        nextNumber(),
        identity,
        tool,
        amount,
        System.currentTimeMillis(),
        forbidden,
        Probe.Cut.NONE);
  }

  synchronized void add(Replica replica, Probe probe, Answer answer) {
    String subject = probe.cut() == Probe.Cut.NONE ? probe.tool() : probe.cut().name();
    counts.merge(key(replica, subject, answer), 1L, Long::sum);
    totals.merge(answer, 1L, Long::sum);
    // One repeat of an approved call is refused while another runs.
    if (answer.isRefusal() && !probe.tool().equals(Rules.NEEDS_APPROVAL)) {
      refused.set(probe.number());
    }
  }

  /** Comes before the request to approve, which may take effect although its reply is lost. */
  synchronized void approving(Probe probe) {
    approved.set(probe.number());
  }

  /** Waits until the replica gives this answer once more, to calls of a tool or with a cut. */
  void awaitNext(Replica replica, String subject, Answer answer) {
    awaitNext(List.of(replica), List.of(subject), answer);
  }

  /** The same for each replica and subject, all counted from now. */
  void awaitNext(List<Replica> replicas, List<String> subjects, Answer answer) {
    Map<String, Long> before = new TreeMap<>();
    for (Replica replica : replicas) {
      for (String subject : subjects) {
        String key = key(replica, subject, answer);
        before.put(key, count(key));
      }
    }
    before.forEach((key, count) -> await(key, count + 1));
  }

  /** Waits until the replica has given this answer at some time. */
  void awaitAny(Replica replica, String subject, Answer answer) {
    await(key(replica, subject, answer), 1);
  }

  synchronized Map<Answer, Long> totals() {
    return new TreeMap<>(totals);
  }

  synchronized BitSet refused() {
    return (BitSet) refused.clone();
  }

  synchronized BitSet approved() {
    return (BitSet) approved.clone();
  }

  private void await(String key, long least) {
    try {
      eventually()
          .atMost(PATIENCE)
          .until(
              () -> {
                requireHealth.run();
                return count(key) >= least;
              });
    } catch (ConditionTimeoutException e) {
      synchronized (this) {
        throw new AssertionError("waited in vain for \"" + key + "\"; so far: " + counts, e);
      }
    }
  }

  private synchronized long count(String key) {
    return counts.getOrDefault(key, 0L);
  }

  private static String key(Replica replica, String subject, Answer answer) {
    return replica.name + " " + subject + " " + answer;
  }
}
