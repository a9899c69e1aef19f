package io.toolgate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RefusalStatusesIT {
  @RegisterExtension
  static final SharedGateway deployment = new SharedGateway().settings("refusal_statuses: true");

  static final RecordingServer server =
      deployment.server("main", "default: deny\ntools: {once: {rate_limit: 1/hour}}");

  @Test
  void refusalsKeepTheirBodyAndGetAStatus() {
    Agent agent = deployment.agent("main");
    assertThat(agent.call("once").status()).isEqualTo(200);

    Reply limited = agent.call("once");
    Reply denied = agent.call("other");

    assertThat(limited.status()).isEqualTo(429);
    assertThat(limited.header("retry-after"))
        .isEqualTo(limited.decision().path("retryAfterSeconds").asText());
    assertThat(denied.status()).isEqualTo(403);
    assertThat(denied.outcome()).isEqualTo("denied");
    assertThat(server.calledTools()).containsExactly("once");
  }
}
