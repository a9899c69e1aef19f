package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What becomes of calls in flight during the grace period of a gateway that stops. */
class GraceIT {
  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway().settings("shutdown: {delay: 0s, grace: 6s}");

  static final RecordingServer server = deployment.server("main", "default: allow");

  @Test
  void aCallCanStillGetItsAnswerAndOneThatIsCutOffDoesNotInviteARetry() {
    server.onTool(
        "asks",
        (request, reply) -> {
          reply.event(Messages.request(1, "elicitation/create", "{}"));
          reply.text(server.await("POST").json().at("/result/action").asText());
        });
    server.onTool("hangs", (request, reply) -> {});
    Agent agent = deployment.agent("main");
    Reply asks = agent.call("asks");
    Reply hangs = agent.call("hangs");
    asks.awaitEvent("elicitation/create");
    eventually().until(() -> server.calls().size() == 2);

    deployment.gateway().terminate();
    eventually().until(() -> agent.request("ping", "{}").status() == 503);
    agent.post(Messages.result(1, "{\"action\":\"accept\"}"));

    assertThat(asks.text()).isEqualTo("accept");
    assertThat(hangs.status()).isEqualTo(200);
    assertThat(hangs.errorCode()).isEqualTo(-31002);
    assertThat(hangs.error().path("message").asText()).contains("may have run");
  }
}
