package io.toolgate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every "the server received nothing" rests on these servers seeing what does arrive. */
class RecordingServerTest {
  @Test
  void servesTheOfficialClientAndRecordsItsCall() {
    try (var server = RecordingServer.start().tools("a").sessions().sse();
        var client = SdkClients.connect(server.url())) {
      assertThat(client.listTools().tools()).hasSize(1);
      assertThat(SdkClients.text(SdkClients.call(client, "a", Map.of()))).isEqualTo("ran a");
      assertThat(server.calledTools()).containsExactly("a");
    }
  }

  @Test
  void theProgramServesTheOfficialClientToo(@TempDir Path folder) {
    Path record = folder.resolve("record");
    try (var client = SdkClients.connect(SdkClients.stdio(RecordingProgram.command(record, "a")))) {
      assertThat(SdkClients.text(SdkClients.call(client, "a", Map.of()))).isEqualTo("ran a");
      assertThat(RecordingProgram.calledTools(record)).containsExactly("a");
    }
  }

  @Test
  void recordsBytesThatAreNoMessageOverTls() {
    try (var server = RecordingServer.startTls()) {
      byte[] garbage = {(byte) 0xff, 0, '{'};
      Agent.at(server.url()).header("Transfer-Encoding", "chunked").send("POST", garbage).body();
      assertThat(server.await("POST").bytes().getBytes()).isEqualTo(garbage);
    }
  }

  @Test
  void eachSideSeesTheOtherHangUp() {
    try (var server = RecordingServer.start()) {
      var left = new CompletableFuture<Void>();
      server.onTool("cut", (request, reply) -> reply.event("{}").cut());
      server.onTool(
          "wait", (request, reply) -> left.complete(Async.join(reply.event("{}").hungUp())));
      Agent agent = Agent.at(server.url()).modern();

      assertThat(agent.call("cut").wasCut()).isTrue();
      Reply waiting = agent.call("wait");
      waiting.awaitEvent(message -> true);
      waiting.hangUp();
      assertThat(left).succeedsWithin(Async.PATIENCE);
    }
  }
}
