package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.faults.Upstream.Arrival;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.Messages;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.io.IOException;
import java.util.List;

/** Has the stdio server stop reading, and gives up on the calls that queue behind its pipe. */
final class FullPipe {
  static final String IDENTITY = "clerk";

  /** A pipe holds 16 pages, of up to 64 KiB. */
  private static final int PIPE_BYTES = 1 << 20;

  private final Replica replica;
  private final StdioServer server;
  private final Tally tally;
  private final Agent agent;
  private final int start;

  /** Opens a session, and so has a process of the server to itself. */
  FullPipe(Replica replica, StdioServer server, Tally tally) throws IOException {
    this.start = replica.recently();
    this.replica = replica;
    this.server = server;
    this.tally = tally;
    this.agent =
        replica
            .process()
            .agent(StdioServer.NAME)
            .bearer(SharedGateway.token(IDENTITY))
            .initialize();
  }

  void run() {
    Probe pause = probe("pause", false);
    Probe fill = probe("fill", false);
    Reply paused = agent.call(pause.tool(), argumentsUntilResumed(pause));
    eventually().until(() -> arrivedFrom(pause).contains(pause));
    Reply filling = agent.request("tools/call", fill.paddedParams(2 * PIPE_BYTES));
    // It answers once the next call has begun to arrive, and then reads no more.
    assertThat(paused.text()).isEqualTo("ran pause");

    for (int i = 0; i < 3; i++) {
      timeOut();
    }
    cancel();
    hangUp();
    tally.awaitNext(replica, "write", Answer.ALLOWED);

    Folders.write(server.endOf(pause), "");
    assertThat(filling.text()).isEqualTo("ran fill");
    // The pipe keeps its order, so whatever was still queued would come before this.
    Probe later = probe("later", false);
    assertThat(agent.call(later.tool(), later.arguments()).text()).isEqualTo("ran later");
    assertThat(arrivedFrom(pause)).containsExactly(pause, fill, later);
    agent.delete().body();
  }

  private void timeOut() {
    Probe probe = probe(StdioServer.HURRIED, true);
    Reply reply = agent.call(probe.tool(), probe.arguments());
    assertThat(reply.error().path("message").asText()).contains("the request was not sent");
  }

  private void cancel() {
    Probe probe = toAbandon();
    Reply reply = queue(probe);
    String params = Json.object().put("requestId", probe.tool()).toString();
    agent.post(Messages.notification("notifications/cancelled", params)).body();
    assertThat(reply.messages()).isEmpty();
    awaitRecord(probe, "status", "cancelled");
  }

  private void hangUp() {
    Probe probe = toAbandon();
    queue(probe).hangUp();
    awaitRecord(probe, "status", "cancelled");
  }

  /** Returns once the call is allowed, which leaves only the pipe in its way. */
  private Reply queue(Probe probe) {
    String params = Messages.callParams(probe.tool(), probe.arguments());
    Reply reply = agent.request(Json.string(probe.tool()), "tools/call", params);
    awaitRecord(probe, "outcome", "allowed");
    return reply;
  }

  private void awaitRecord(Probe probe, String field, String value) {
    eventually()
        .alias("a record of " + probe.tool() + " as " + value)
        .until(
            () ->
                replica.recordsSince(start).stream()
                    .filter(line -> line.contains(Json.string(probe.tool())))
                    .anyMatch(line -> Json.parse(line).path(field).asText().equals(value)));
  }

  /** Its tool, which is also its id, is unique: a result's record has no arguments to go by. */
  private Probe toAbandon() {
    return probe("abandoned_" + tally.nextNumber(), true);
  }

  private Probe probe(String tool, boolean forbidden) {
    return tally.probe(IDENTITY, tool, 0, forbidden);
  }

  private String argumentsUntilResumed(Probe pause) {
    ObjectNode arguments = (ObjectNode) Json.parse(pause.arguments());
    return arguments.put("until", server.endOf(pause).toString()).toString();
  }

  private List<Probe> arrivedFrom(Probe first) {
    return server.arrivals().stream()
        .map(Arrival::probe)
        .filter(probe -> probe.number() >= first.number())
        .toList();
  }
}
