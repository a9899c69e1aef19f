package io.toolgate.approval;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.toolgate.memory.MemoryBudget;
import io.toolgate.testing.Agent;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import io.toolgate.testing.Toolgate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody decides within the wait, so the agent is told to repeat its call. */
class RepeatedCallIT {
  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway()
          .identities("legacy", "modern", "other", "greedy", "wordy")
          .settings("approvals: {wait: 50ms, max_pending: 5, max_call_size: 128KiB}");

  static final RecordingServer shop =
      deployment.server("shop", "default: deny\ntools: {refund: {action: require_approval}}");

  private static String heldId(Reply reply) {
    assertThat(reply.outcome()).isEqualTo("held");
    return reply.decision().path("approvalId").asText();
  }

  private static void approve(String id) {
    RestAssured.given()
        .auth()
        .oauth2(Toolgate.ADMIN_TOKEN)
        .post(deployment.gateway().admin() + "/api/v1/approvals/" + id + "/approve")
        .then()
        .statusCode(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"legacy", "modern"})
  void oneApprovalRunsOneExactCallOnce(String era) {
    Agent plain = deployment.agent("shop", era);
    Agent agent = era.equals("modern") ? plain.modern() : plain.initialize();
    String arguments = "{\"order\":9007199254740993,\"to\":\"x\"}";
    Reply first = agent.call("refund", arguments);
    String id = heldId(first);
    assertThat(first.text())
        .contains(id, "Repeat exactly the same call")
        .doesNotContain(Toolgate.ADMIN_TOKEN);
    assertThat(heldId(agent.call("refund", arguments))).isEqualTo(id);
    approve(id);

    assertThat(heldId(agent.call("refund", "{\"order\":9007199254740992,\"to\":\"x\"}")))
        .isNotEqualTo(id);
    assertThat(heldId(deployment.agent("shop", "other").call("refund", arguments)))
        .isNotEqualTo(id);
    assertThat(shop.calls()).isEmpty();

    assertThat(agent.call("refund", "{\"to\":\"x\", \"order\":9007199254740993}").text())
        .isEqualTo("ran refund");
    assertThat(heldId(agent.call("refund", arguments))).isNotEqualTo(id);
    assertThat(shop.calls()).hasSize(1);
  }

  @Test
  void aCallThatIsWorkedOnOffTheEventLoopIsHeldAndRunOnce() {
    Agent agent = deployment.agent("shop", "wordy").initialize();
    String arguments = "{\"note\":\"" + "x".repeat(MemoryBudget.SMALL_BODY_BYTES) + "\"}";
    approve(heldId(agent.call("refund", arguments)));
    assertThat(shop.calls()).isEmpty();

    assertThat(agent.call("refund", arguments).text()).isEqualTo("ran refund");
    heldId(agent.call("refund", arguments));
    assertThat(shop.calls()).hasSize(1);
  }

  @Test
  void anIdentityCannotFloodTheApprovers() {
    Agent agent = deployment.agent("shop", "greedy").initialize();
    assertThat(agent.call("refund", "{\"note\":\"" + "x".repeat(128 * 1024) + "\"}").text())
        .contains("too large");
    List<Reply> replies =
        IntStream.range(0, 8).mapToObj(n -> agent.call("refund", "{\"order\":" + n + "}")).toList();
    assertThat(replies).filteredOn(reply -> reply.outcome().equals("held")).hasSize(5);
    assertThat(replies).filteredOn(reply -> reply.text().contains("too many calls")).hasSize(3);
    heldId(deployment.agent("shop", "other").call("refund"));
    assertThat(shop.calls()).isEmpty();
  }
}
