package io.toolgate.upstream.stdio;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Messages.notification;
import static io.toolgate.upstream.stdio.Children.NEVER;
import static io.toolgate.upstream.stdio.Children.emit;
import static io.toolgate.upstream.stdio.Children.pid;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.Messages;
import io.toolgate.testing.Reply;
import io.toolgate.upstream.Relay;
import io.toolgate.upstream.UpstreamHealth.Status;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharedChildTest {
  private static final String HANG = "{\"name\":\"hang\",\"_meta\":{\"progressToken\":\"same\"}}";
  private static final String SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";

  @RegisterExtension final Children children = new Children();

  @Test
  void aChildIsSharedWithinAnIdentityOnly() {
    Relay relay = children.start();
    long shared = pid(relay.agent("ann").modern());

    assertThat(pid(relay.agent("ann").modern())).isEqualTo(shared);
    assertThat(pid(relay.agent("bob").modern())).isNotEqualTo(shared);
    assertThat(children.received("initialize")).isEmpty();
  }

  @Test
  void aLegacyRequestWithoutASessionGetsAHandshakeMadeForIt() {
    Agent agent = children.start().agent();

    Reply reply = agent.request("\"x\\u0041\"", "tools/call", Messages.callParams("a", "{}"));

    assertThat(reply.body()).contains("\"id\":\"x\\u0041\"", "ran a");
    assertThat(agent.call("b").text()).isEqualTo("ran b");
    assertThat(children.lines())
        .extracting(line -> Json.parse(line).path("method").asText())
        .containsExactly("initialize", "notifications/initialized", "tools/call", "tools/call");
    assertThat(agent.listen().status()).isEqualTo(405);
  }

  @Test
  void anotherRevisionGetsAnotherChild() {
    Agent agent = children.start().agent();
    String future =
        "{\"name\":\"pid\",\"_meta\":{\"" + Messages.VERSION_KEY + "\":\"2030-01-01\"}}";

    assertThat(Long.parseLong(agent.request("tools/call", future).text()))
        .isNotEqualTo(pid(agent.modern()));
  }

  @Test
  void aModernHeaderOnAnOlderBodyIsRefused() {
    Reply reply =
        children
            .start()
            .agent()
            .header("mcp-protocol-version", Messages.MODERN)
            .post(Messages.call(1, "a", "{}"));

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.errorCode()).isEqualTo(-32602);
    assertThat(children.lines()).isEmpty();
  }

  @Test
  void twoClientsWithOneIdAndTokenNeverCross() {
    Agent agent = children.start().agent().modern();
    Reply first = agent.request(1, "tools/call", HANG);
    JsonNode firstSeen = children.await("tools/call", 1);
    Reply second = agent.request(1, "tools/call", HANG);
    JsonNode secondSeen = children.await("tools/call", 2);
    String progress =
        "{\"progressToken\":%s,\"progress\":2}"
            .formatted(secondSeen.at("/params/_meta/progressToken"));

    emit(
        agent,
        notification("notifications/progress", progress),
        Messages.result(secondSeen.get("id"), Messages.text("second")),
        Messages.result(firstSeen.get("id"), Messages.text("first")));

    assertThat(first.text()).isEqualTo("first");
    assertThat(first.messages()).hasSize(1);
    assertThat(second.text()).isEqualTo("second");
    assertThat(second.json().get("id").asInt()).isEqualTo(1);
    assertThat(second.messages().get(0).at("/params/progressToken").asText()).isEqualTo("same");
  }

  @Test
  void hangingUpCancelsAModernRequest() {
    Agent agent = children.start().agent().modern();
    Reply call = agent.request(77, "tools/call", HANG);
    JsonNode seen = children.await("tools/call", 1);
    String progress = "{\"progressToken\":" + seen.get("id") + "}";
    emit(agent, notification("notifications/progress", progress));
    call.awaitEvent("notifications/progress");

    call.hangUp();

    assertThat(children.await("notifications/cancelled", 1).at("/params/requestId"))
        .isEqualTo(seen.get("id"));
  }

  @Test
  void aLegacyCancellationNamesTheIdThatTheServerSaw() {
    Agent agent = children.start().agent();
    agent.request(77, "tools/call", HANG);
    JsonNode seen = children.await("tools/call", 1);

    agent.post(notification("notifications/cancelled", "{\"requestId\":1}")).body();
    agent.post(notification("notifications/cancelled", "{\"requestId\":77}")).body();

    assertThat(children.await("notifications/cancelled", 1).at("/params/requestId"))
        .isEqualTo(seen.get("id"));
    agent.call("a").body();
    assertThat(children.received("notifications/cancelled")).hasSize(1);
  }

  @Test
  void aSubscriptionKeepsTheClientsId() {
    String acknowledged =
        notification(
            "notifications/subscriptions/acknowledged", "{\"_meta\":{\"" + SUBSCRIPTION + "\":1}}");
    String ended = Messages.result(1, "{\"_meta\":{\"" + SUBSCRIPTION + "\":1}}");
    Relay relay =
        children.startScript("read l; echo '%s'; echo '%s'; cat".formatted(acknowledged, ended));

    Reply reply = relay.agent().modern().request("\"mine\"", "subscriptions/listen", "{}");

    assertThat(reply.messages().get(0).at("/params/_meta").get(SUBSCRIPTION).asText())
        .isEqualTo("mine");
    assertThat(reply.result().get("_meta").get(SUBSCRIPTION).asText()).isEqualTo("mine");
    assertThat(reply.json().get("id").asText()).isEqualTo("mine");
  }

  @Test
  void aServersRequestIsDeclinedSinceNoClientIsItsOwn() {
    Reply reply = emit(children.start().agent(), Messages.request(5, "roots/list", "{}"));

    assertThat(reply.messages()).hasSize(1);
    eventually()
        .until(
            () -> children.lines().stream().anyMatch(line -> line.contains("\"id\":5,\"error\"")));
  }

  @Test
  void anOlderServersErrorMakesAModernClientFallBackAndIsRemembered() {
    Relay relay =
        children.startScript(
            "echo >> starts; read l; echo '%s'; cat"
                .formatted(Messages.error(1, -32601, "unknown")));

    assertThat(discover(relay).status()).isEqualTo(400);
    assertThat(discover(relay).status()).isEqualTo(400);
    assertThat(Folders.read(children.file("starts"))).hasLineCount(1);
  }

  @Test
  void soDoesItsSilence() {
    Relay relay = children.limited(8, NEVER, Duration.ofMillis(100)).startScript("cat > seen");

    assertThat(discover(relay).status()).isEqualTo(400);
  }

  @Test
  void andItsExitWhichCountsAsNoFailure() {
    Relay relay = children.startScript("read l; exit 1");

    assertThat(discover(relay).status()).isEqualTo(400);
    assertThat(relay.health().status()).isEqualTo(Status.UNKNOWN);
  }

  private static Reply discover(Relay relay) {
    return relay.agent().modern().request("server/discover", "{}");
  }
}
