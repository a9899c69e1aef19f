package io.toolgate.gateway;

import static io.restassured.RestAssured.given;
import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Json.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Json;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import io.toolgate.testing.Toolgate;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A call that takes several rounds is charged and approved once, and only that call gains by it.
 */
class RoundTripsIT {
  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway()
          .identities("alice", "bob")
          .settings("max_rounds: 4\napprovals: {wait: 1s}");

  static final RecordingServer server =
      deployment.server(
          "main",
          """
          default: deny
          tools:
            book: {rate_limit: {max: 1, window: 600}}
            other: {rate_limit: {max: 1, window: 600}}
            guarded: {action: require_approval}
          methods: {sampling/createMessage: {action: deny}}
          """);
  static final RecordingServer changing = deployment.server("changing", "default: allow");

  private static final AtomicInteger SESSIONS = new AtomicInteger();
  private static final String ARGUMENTS = "{\"seat\":1}";

  // Each test gets buckets of its own.
  private final Agent agent =
      deployment
          .agent("main")
          .modern()
          .header("Toolgate-Session", "s" + SESSIONS.incrementAndGet());

  @Test
  void threeRoundsCostOneTokenAndTheServerGetsItsOwnStateBack() {
    finishesInRound(3);

    String first = state(agent.call("book", ARGUMENTS));
    String second = state(repeat(agent, "book", ARGUMENTS, first));

    assertThat(repeat(agent, "book", ARGUMENTS, second).text()).isEqualTo("booked");
    assertThat(first).doesNotContain("round-1");
    assertThat(server.calls())
        .map(call -> call.params().path("requestState").asText())
        .containsExactly("", "round-1", "round-2");
    assertThat(server.await("tools/call").params().at("/inputResponses/seat/action").asText())
        .isEqualTo("accept");
    assertThat(agent.call("book", ARGUMENTS).outcome()).isEqualTo("limited");
  }

  @Test
  void aServerThatKeepsNoStateIsChargedOnceTooAndIsSentNone() {
    server.on(
        "tools/call",
        (request, reply) ->
            reply.result(
                request.params().has("inputResponses")
                    ? Messages.text("booked")
                    : asksFor("elicitation/create")));

    String state = state(agent.call("book", ARGUMENTS));

    assertThat(repeat(agent, "book", ARGUMENTS, state).text()).isEqualTo("booked");
    assertThat(server.await("tools/call").params().has("requestState")).isFalse();
  }

  @Test
  void aForgedOrBorrowedStateGainsNothing() {
    finishesInRound(2);
    String state = state(agent.call("book", ARGUMENTS));
    server.clear();

    assertThat(
            List.of(
                repeat(agent, "book", ARGUMENTS, "round-1"),
                repeat(agent, "book", ARGUMENTS, state + "A"),
                repeat(agent, "book", "{\"seat\":2}", state),
                repeat(agent, "other", ARGUMENTS, state),
                repeat(agent.bearer(SharedGateway.token("bob")), "book", ARGUMENTS, state)))
        .map(Reply::outcome)
        .doesNotContain("allowed");
    assertThat(server.received()).isEmpty();
    assertThat(repeat(agent, "book", ARGUMENTS, state).text()).isEqualTo("booked");
  }

  @Test
  void ofSixteenRacingReplaysOneRuns() {
    finishesInRound(2);
    String state = state(agent.call("book", ARGUMENTS));

    List<Reply> racing =
        Stream.generate(() -> repeat(agent, "book", ARGUMENTS, state)).limit(16).toList();

    assertThat(racing).map(Reply::outcome).containsOnlyOnce("allowed");
    assertThat(server.calls()).hasSize(2);
  }

  @Test
  void roundsAreCapped() {
    finishesInRound(50);

    Reply reply = agent.call("book", ARGUMENTS);
    while (reply.json().at("/result/requestState").isTextual()) {
      reply = repeat(agent, "book", ARGUMENTS, state(reply));
    }

    assertThat(reply.outcome()).isNotEqualTo("allowed");
    assertThat(server.calls()).hasSize(4);
  }

  @Test
  void oneApprovalCoversEveryRoundAndNoSecondCall() {
    finishesInRound(2);
    String approval = agent.call("guarded").decision().path("approvalId").asText();
    given()
        .auth()
        .oauth2(Toolgate.ADMIN_TOKEN)
        .post(deployment.gateway().admin().resolve("/api/v1/approvals/" + approval + "/approve"))
        .then()
        .statusCode(200);

    String state =
        state(
            eventually()
                .until(() -> agent.call("guarded"), reply -> !reply.outcome().equals("held")));

    assertThat(repeat(agent, "guarded", "{}", state).text()).isEqualTo("booked");
    assertThat(agent.call("guarded").outcome()).isNotEqualTo("allowed");
    assertThat(server.calls()).hasSize(2);
  }

  @Test
  void thePolicyInForceJudgesEachRound() {
    Agent caller = deployment.agent("changing").modern();
    changing.on("tools/call", (request, reply) -> reply.result(asksFor("elicitation/create")));
    String state = state(caller.call("book", ARGUMENTS));

    deployment.rewritePolicy("changing", "default: deny");
    eventually().until(() -> caller.call("probe").outcome().equals("denied"));

    assertThat(repeat(caller, "book", ARGUMENTS, state).outcome()).isEqualTo("denied");
    assertThat(changing.calledTools()).containsOnlyOnce("book");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sampling/createMessage", "roots/list"})
  void aQuestionThatThePolicyForbidsNeverReachesTheClient(String method) {
    server.on("tools/call", (request, reply) -> reply.result(asksFor(method)));

    Reply reply = agent.call("book", ARGUMENTS);

    assertThat(reply.json().at("/result/inputRequests").isMissingNode()).isTrue();
    assertThat(reply.outcome()).isEqualTo("denied");
  }

  private static void finishesInRound(int last) {
    server.on(
        "tools/call",
        (request, reply) -> {
          String state = request.params().path("requestState").asText("round-0");
          int round = Integer.parseInt(state.substring("round-".length())) + 1;
          reply.result(
              round == last
                  ? Messages.text("booked")
                  : quoted("{'resultType':'input_required','requestState':'round-" + round + "'}"));
        });
  }

  private static String asksFor(String method) {
    return quoted("{'resultType':'input_required','inputRequests':{'seat':{'method':'%s'}}}")
        .formatted(method);
  }

  private static String state(Reply reply) {
    assertThat(reply.result().path("resultType").asText())
        .as(reply.body())
        .isEqualTo("input_required");
    return reply.result().get("requestState").textValue();
  }

  private static Reply repeat(Agent caller, String tool, String arguments, String state) {
    ObjectNode params = (ObjectNode) Json.parse(Messages.callParams(tool, arguments));
    params
        .put("requestState", state)
        .putObject("inputResponses")
        .putObject("seat")
        .put("action", "accept");
    return caller.request("tools/call", params.toString());
  }
}
