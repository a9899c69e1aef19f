package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RawConnection;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Asks one replica for replies that add up to several times its heap. */
final class MemoryPressure {
  static final String HOARDER = "hoarder";
  static final String READER = "reader";

  private static final int UNREAD = 60;

  /** More than the kernel's socket buffers take off the gateway's hands. */
  private static final int UNREAD_SIZE = 8_000_000;

  private static final int BURST = 100;
  private static final int BURST_SIZE = 250_000;

  /** The least that an open call holds of the pool {@code open}. */
  private static final int OPEN_CALL_BYTES = 16 * 1024;

  private final Replica replica;
  private final Tally tally;
  private final URI endpoint;

  MemoryPressure(Replica replica, Tally tally) {
    this.replica = replica;
    this.tally = tally;
    this.endpoint = replica.address().orElseThrow().mcp();
  }

  void run() throws IOException {
    List<RawConnection> unread = new ArrayList<>();
    try {
      for (int i = 0; i < UNREAD; i++) {
        unread.add(new RawConnection(endpoint));
        askWithoutReading(unread.get(i));
      }
      eventually().alias("replies wait for room").until(() -> metric("waiting", "replies") > 0);
      Map<Probe, Reply> burst = sendBurst();
      tally.awaitNext(List.of(replica), List.of("read", "write"), Answer.ALLOWED);
      burst.forEach(this::requireWhole);
    } finally {
      for (RawConnection connection : unread) {
        connection.close();
      }
    }
    eventually().alias("the memory comes back").untilAsserted(this::requireReleased);
  }

  private void askWithoutReading(RawConnection connection) throws IOException {
    Probe probe = tally.probe(HOARDER, UpstreamProgram.DOWNLOAD, UNREAD_SIZE, false);
    String call = Messages.call(probe.number(), probe.tool(), probe.arguments());
    String login = "Authorization: Bearer " + SharedGateway.token(HOARDER);
    connection.beginPost(login, "Content-Length: " + call.length()).write(call);
  }

  private Map<Probe, Reply> sendBurst() {
    Agent reader = Agent.at(endpoint).bearer(SharedGateway.token(READER));
    Map<Probe, Reply> burst = new LinkedHashMap<>();
    for (int i = 0; i < BURST; i++) {
      Probe probe = tally.probe(READER, UpstreamProgram.DOWNLOAD, BURST_SIZE, false);
      burst.put(probe, reader.call(probe.tool(), probe.arguments()));
    }
    return burst;
  }

  /** A reply that finds no room waits, so none of these has a reason to be refused. */
  private void requireWhole(Probe probe, Reply reply) {
    tally.add(replica, probe, Answer.to(reply));
    assertThat(reply.text().equals("x".repeat(BURST_SIZE))).as("whole: %s", reply).isTrue();
  }

  /** The usual load has calls open too, but its replies are too small for a share. */
  private void requireReleased() {
    assertThat(metric("waiting", "replies")).isZero();
    assertThat(metric("used_bytes", "replies")).isZero();
    assertThat(metric("used_bytes", "open")).isLessThan(UNREAD * OPEN_CALL_BYTES / 2);
  }

  private double metric(String name, String pool) {
    replica.requireAlive();
    return replica.process().metric("toolgate_memory_" + name, "pool", pool);
  }
}
