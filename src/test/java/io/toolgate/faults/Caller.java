package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;

import io.toolgate.faults.Probe.Cut;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** One agent of the load, with its own seeded choices. It belongs to one thread. */
final class Caller {
  record Sent(Replica replica, Probe probe, Reply reply) {}

  final Random random;
  final Tally tally;
  final List<Replica> replicas;
  final String identity;
  private final Agent agent;

  /** By its index, it speaks without a session, in one, or the 2026-07-28 revision. */
  Caller(int index, long seed, Rig rig, Tally tally) {
    this.random = new Random(seed);
    this.tally = tally;
    this.replicas = rig.replicas();
    this.identity = Rules.IDENTITIES.get(index % Rules.IDENTITIES.size());
    Agent plain = rig.steady.process().agent(Upstream.NAME).bearer(SharedGateway.token(identity));
    this.agent =
        switch (index % 3) {
          case 0 -> plain;
          case 1 -> plain.modern();
          default ->
              eventually()
                  .ignoreExceptions()
                  .until(plain::initialize, inside -> inside.sessionId() != null);
        };
  }

  Replica anyReplica() {
    return replicas.get(random.nextInt(replicas.size()));
  }

  Probe probe(String tool, int amount, boolean forbidden, Cut cut) {
    return new Probe(
        tally.nextNumber(), identity, tool, amount, System.currentTimeMillis(), forbidden, cut);
  }

  Agent at(Replica.Address address) {
    return agent.to(address.mcp());
  }

  Reply send(Replica.Address address, Probe probe) {
    return at(address).call(probe.tool(), probe.arguments());
  }

  /** Empty if the replica is down. */
  Optional<Sent> send(Replica replica, Probe probe) {
    return replica.address().map(address -> new Sent(replica, probe, send(address, probe)));
  }

  /** Waits for the reply, and counts it. */
  Answer hear(Sent sent) {
    Answer answer = Answer.to(sent.reply());
    tally.add(sent.replica(), sent.probe(), answer);
    return answer;
  }
}
