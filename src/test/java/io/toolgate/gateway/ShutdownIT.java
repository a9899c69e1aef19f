package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Launch;
import io.toolgate.testing.RecordingProgram;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.Responder;
import io.toolgate.testing.Toolgate;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShutdownIT {
  private static final int TERMINATED = 143;

  @TempDir Path folder;
  private Path policy;

  @BeforeEach
  void writePolicy() {
    policy =
        Folders.write(
            folder.resolve("policy.yaml"),
            "{version: '1', default: allow, tools: {delete: {action: require_approval}}}");
  }

  @Test
  void finishesCallsAnswersHeldOnesClosesStreamsAndCompletesTheAuditLog() {
    var inFlight = new CompletableFuture<Responder>();
    try (var server = RecordingServer.start().tools("slow", "delete", "late");
        var gateway =
            run("--probe-listen", "127.0.0.1:0", "--upstream", server.url().toString())
                .env("TOOLGATE_SHUTDOWN_GRACE", "5m")
                .env("TOOLGATE_APPROVALS_WAIT", "5m")
                .serve()) {
      server.onTool("slow", (request, reply) -> inFlight.complete(reply));
      server.on("GET", (request, reply) -> reply.begin("text/event-stream").write(": open\n\n"));
      URI probes = URI.create(gateway.awaitOutput("probe port on (http://\\S+:\\d+)\\D"));
      eventually().until(() -> status(probes, "/q/health/ready") == 200);
      Agent agent = gateway.agent().initialize();
      Reply stream = agent.listen();
      assertThat(stream.isEventStream()).isTrue();
      Reply slow = agent.call("slow");
      Responder slowServer = join(inFlight);
      Reply held = agent.call("delete");
      eventually().until(() -> gateway.metric("toolgate_approvals_waiting") == 1);

      gateway.terminate();

      assertThat(held.outcome()).isEqualTo("held");
      assertThat(held.decision().path("approvalId").asText()).isNotEmpty();
      assertThat(stream.wasCut()).isFalse();
      assertThat(status(probes, "/q/health/ready")).isEqualTo(503);
      assertThat(status(probes, "/q/health/live")).isEqualTo(200);
      assertThat(agent.call("late").status()).isEqualTo(503);
      assertThat(slow.isOver()).isFalse();

      slowServer.text("finished");
      assertThat(slow.text()).isEqualTo("finished");
      assertThat(gateway.awaitExit()).isEqualTo(TERMINATED);
      assertThat(server.calledTools()).containsExactly("slow");
      assertThat(results(gateway, "slow")).containsExactly("ok");
      List<JsonNode> records = gateway.audit();
      assertThat(gateway.stderr())
          .containsPattern("audit head \\S+:" + records.get(records.size() - 1).get("seq") + ":")
          .doesNotContain("ERROR", "\tat ");
      assertThat(Toolgate.run("audit", "verify", "--data", gateway.data()).exitCode()).isZero();
    }
  }

  @Test
  void answersACallThatOutlastsTheGraceAndStopsItsStdioServer() {
    Path record = folder.resolve("record");
    try (var gateway =
        run("--")
            .with(RecordingProgram.command(record, "pid", "hang"))
            .env("TOOLGATE_SHUTDOWN_GRACE", "200ms")
            .serve()) {
      Agent agent = gateway.agent().initialize();
      var child = ProcessHandle.of(Long.parseLong(agent.call("pid").text())).orElseThrow();
      Reply endless = agent.call("hang");
      eventually().until(() -> RecordingProgram.calledTools(record).contains("hang"));

      gateway.terminate();

      assertThat(endless.error().path("message").asText()).contains("may have run");
      assertThat(gateway.awaitExit()).isEqualTo(TERMINATED);
      assertThat(child.isAlive()).isFalse();
      assertThat(results(gateway, "hang")).containsExactly("cancelled");
    }
  }

  private Launch run(String... options) {
    return Toolgate.command("run", "--policy", policy).with(List.of(options));
  }

  private static int status(URI origin, String path) {
    return Agent.at(origin.resolve(path)).send("GET", new byte[0]).status();
  }

  private static List<String> results(Toolgate gateway, String tool) {
    return gateway.audit().stream()
        .filter(record -> record.path("type").asText().equals("result"))
        .filter(record -> record.path("tool").asText().equals(tool))
        .map(record -> record.path("status").asText())
        .toList();
  }
}
