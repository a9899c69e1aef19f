package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Async;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.Responder;
import io.toolgate.testing.SharedGateway;
import io.toolgate.testing.Toolgate;
import io.vertx.core.buffer.Buffer;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A server that is down, slow or broken costs the agent one clear error, and is never retried. */
class UpstreamFailuresIT {
  // A port that was ours a moment ago, so that nothing else is listening on it.
  private static final URI DOWN = vacatedAddress();

  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway()
          .remote("down", DOWN, "default: deny\ntools: {a: {rate_limit: {max: 1, window: day}}}");

  static final RecordingServer server =
      deployment.server(
          "main", "default: allow\ntools: {once: {rate_limit: {max: 1, window: day}}}");
  static final RecordingServer hasty =
      deployment.server(
          "hasty",
          "default: allow\ntools: {guarded: {action: require_approval}}",
          "timeout: 5s",
          "tool_timeouts: {patient: 5m}");

  private static final String KEY = "key-0123456789abcdef";
  static final RecordingServer keyed =
      deployment.server("keyed", "default: allow", "headers: {X-Api-Key: " + KEY + "}");

  private final Agent agent = deployment.agent("main");

  static Stream<Named<RecordingServer.Script>> faults() {
    String log = Messages.notification("notifications/message", "{}");
    return Stream.of(
        named("hangs up at once", (request, reply) -> reply.cut()),
        named(
            "hangs up after the headers",
            (request, reply) -> reply.begin("application/json").cut()),
        named(
            "hangs up inside a body",
            (request, reply) -> reply.begin("application/json").write("{\"result\":{").cut()),
        named("hangs up between events", (request, reply) -> reply.event(log).cut()),
        named(
            "hangs up inside an event",
            (request, reply) -> reply.event(log).write("data: {\"result\":{").cut()),
        named("ends its stream unanswered", (request, reply) -> reply.event(log).end()),
        named("sends half a message", (request, reply) -> reply.message("{\"result\":{")),
        named("sends nothing", (request, reply) -> reply.body("application/json", Buffer.buffer())),
        named("merely accepts", (request, reply) -> reply.status(202).end()),
        named("sends a page", (request, reply) -> reply.body("text/html", Buffer.buffer("<html>"))),
        named(
            "is a failing proxy",
            (request, reply) -> reply.status(502).body("text/html", Buffer.buffer("<html>"))),
        named(
            "redirects",
            (request, reply) ->
                reply.status(307).header("Location", server.url() + "/inner").end()));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void theAgentGetsAnErrorWithItsId(RecordingServer.Script fault) {
    server.onTool("a", fault);

    Reply reply = agent.post(Messages.call("\"mine\"", "a", "{}"));

    assertFailed(reply, "mine");
    assertThat(reply.header("Location")).isNull();
    assertThat(server.calls()).hasSize(1);
  }

  @Test
  void aLargeReplyThatIsCutNeverLooksComplete() {
    server.onTool(
        "a",
        (request, reply) ->
            reply
                .begin("application/json")
                .write("{\"id\":1,\"result\":{\"content\":\"" + "x".repeat(5_000_000))
                .cut());

    Reply reply = agent.post(Messages.call(1, "a", "{}"));

    assertThat(reply.wasCut() || reply.json().has("error")).isTrue();
  }

  @Test
  void aLargeEventThatIsCutIsFollowedByAnError() {
    String fragment = "data: {\"id\":1,\"result\":{\"content\":\"" + "x".repeat(5_000_000);
    server.onTool("a", (request, reply) -> reply.begin("text/event-stream").write(fragment).cut());

    assertFailed(agent.post(Messages.call(1, "a", "{}")), "1");
  }

  @Test
  void aConnectionThatTheServerClosedWhileIdleIsNotUsedAgain() {
    for (int call = 0; call < 5; call++) {
      var answered = new CompletableFuture<Responder>();
      server.onTool(
          "a",
          (request, reply) -> {
            reply.text("done");
            answered.complete(reply);
          });
      assertThat(agent.call("a").text()).isEqualTo("done");
      Async.join(answered).cut();
      // One round trip through the gateway, so that it has had its turn to see the close.
      assertThat(agent.post("[]").status()).isEqualTo(400);
    }
    assertThat(server.calls()).hasSize(5);
  }

  @Test
  void timeSpentHeldDoesNotCountTowardsTheDeadline() {
    Agent caller = deployment.agent("hasty");
    hasty.onTool("slow", (request, reply) -> {});
    Reply held = caller.call("guarded");
    URI approvals = deployment.gateway().admin().resolve("/api/v1/approvals");
    Agent admin = Agent.at(URI.create(approvals + "?state=pending")).bearer(Toolgate.ADMIN_TOKEN);
    String id =
        eventually()
            .until(
                () -> admin.send("GET", new byte[0]).json().at("/items/0/id").asText(),
                found -> !found.isEmpty());

    // A whole deadline passes for a call that began later.
    assertThat(caller.call("slow").errorCode()).isNegative();
    assertThat(admin.to(URI.create(approvals + "/" + id + "/approve")).post("{}").status())
        .isEqualTo(200);

    assertThat(held.text()).isEqualTo("ran guarded");
  }

  @Test
  void aServersOwnErrorsPassUnchanged() {
    String error = Messages.error(1, -32602, "Unknown tool");
    server.onTool("a", (request, reply) -> reply.message(error));

    assertThat(agent.post(Messages.call(1, "a", "{}")).body()).isEqualTo(error);
  }

  @Test
  void aServerThatIsDownCostsNoTokensHarmsNoOtherAndIsUsedOnceItIsBack() {
    Agent caller = deployment.agent("down");

    assertFailed(caller.post(Messages.call("\"first\"", "a", "{}")), "first");
    assertFailed(caller.post(Messages.call("\"second\"", "a", "{}")), "second");
    assertThat(agent.call("a").text()).isEqualTo("ran a");
    assertThat(deployment.gateway().metric("toolgate_upstream_errors_total", "server", "down"))
        .isEqualTo(2);

    try (var back = RecordingServer.startOn(DOWN.getPort())) {
      eventually().until(() -> caller.call("a").outcome().equals("allowed"));
      assertThat(back.calls()).hasSize(1);
    }
  }

  @Test
  void aCallThatMayHaveRunKeepsItsCharge() {
    server.onTool("once", (request, reply) -> reply.cut());

    assertThat(agent.call("once").errorCode()).isNegative();
    assertThat(agent.call("once").outcome()).isEqualTo("limited");
    assertThat(server.calls()).hasSize(1);
  }

  @Test
  void aDeadlineEndsTheCallOnBothSidesButSparesAToolWithItsOwn() {
    var reset = new CountDownLatch(1);
    hasty.onTool(
        "slow",
        (request, reply) -> {
          Async.join(reply.hungUp());
          reset.countDown();
        });
    hasty.onTool(
        "patient",
        (request, reply) -> {
          reset.await();
          reply.text("done");
        });
    Agent caller = deployment.agent("hasty");
    Reply patient = caller.call("patient");
    hasty.await("tools/call");

    assertFailed(caller.post(Messages.call("\"late\"", "slow", "{}")), "late");

    assertThat(patient.text()).isEqualTo("done");
    // To a server of the older revisions a closed connection is no cancellation.
    eventually()
        .untilAsserted(
            () ->
                assertThat(hasty.received("notifications/cancelled"))
                    .map(cancel -> cancel.params().path("requestId").asText())
                    .contains("late"));
  }

  @Test
  void aLargeReplyThatStallsRunsIntoTheDeadline() {
    String fragment = "data: {\"id\":1,\"result\":{\"content\":\"" + "x".repeat(1_000_000);
    hasty.onTool("a", (request, reply) -> reply.begin("text/event-stream").write(fragment));

    assertFailed(deployment.agent("hasty").post(Messages.call(1, "a", "{}")), "1");
  }

  @Test
  void aCredentialIsMaskedWhereverALargeReplyIsSplit() {
    keyed.onTool("a", (request, reply) -> reply.text((KEY + "é").repeat(30_000)));

    assertThat(deployment.agent("keyed").call("a").text()).isEqualTo("[redacted]é".repeat(30_000));
  }

  @Test
  void aReplyToANotificationThatNeverEndsIsHungUpOn() {
    var begun = new CompletableFuture<Responder>();
    server.on("vendor/note", (request, reply) -> begun.complete(reply.begin("text/event-stream")));

    assertThat(agent.post(Messages.notification("vendor/note", "{}")).status()).isEqualTo(202);

    eventually().until(Async.join(begun).hungUp()::isDone);
  }

  private static void assertFailed(Reply reply, String id) {
    assertThat(reply.status()).isNotEqualTo(500);
    assertThat(reply.error().path("message").asText()).isNotBlank().doesNotContain("Exception");
    assertThat(reply.json().path("id").asText()).isEqualTo(id);
  }

  private static URI vacatedAddress() {
    try (var server = RecordingServer.start()) {
      return server.url();
    }
  }
}
