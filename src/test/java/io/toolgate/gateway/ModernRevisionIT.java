package io.toolgate.gateway;

import static io.toolgate.testing.Async.PATIENCE;
import static io.toolgate.testing.Json.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Async;
import io.toolgate.testing.Json;
import io.toolgate.testing.Messages;
import io.toolgate.testing.Received;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Revision 2026-07-28: no handshake, no sessions, and headers that repeat the body. */
class ModernRevisionIT {
  @RegisterExtension static final SharedGateway deployment = new SharedGateway();

  static final RecordingServer server =
      deployment.server(
          "main",
          """
          default: deny
          tools: {a: {}}
          resources: {"workouts://*": {}}
          """);
  static final RecordingServer zoned = deployment.server("zoned", "default: allow");
  static final RecordingServer older = deployment.server("older", "default: allow").legacyOnly();

  private static final String META =
      quoted("'_meta':{'%s':'%s','%s':{}}")
          .formatted(Messages.VERSION_KEY, Messages.MODERN, Messages.CAPABILITIES_KEY);
  private static final String CALL =
      Messages.request(1, "tools/call", "{\"name\":\"a\"," + META + "}");

  private final Agent agent = deployment.agent("main").modern();
  private final Agent mirroring = agent.header("Mcp-Method", "tools/call").header("Mcp-Name", "a");

  @Test
  void discoveryAndCallsNeedNoHandshake() {
    assertThat(agent.request("server/discover", "{}").result().at("/supportedVersions/0").asText())
        .isEqualTo(Messages.MODERN);

    Reply reply = mirroring.header("Mcp-Param-Zone", "north").post(CALL);

    assertThat(reply.text()).isEqualTo("ran a");
    assertThat(reply.header("Mcp-Session-Id")).isNull();
    Received call = server.await("tools/call");
    assertThat(call.body()).isEqualTo(CALL);
    assertThat(
            Stream.of("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name", "Mcp-Param-Zone")
                .map(call::header))
        .containsExactly(Messages.MODERN, "tools/call", "a", "north");
  }

  @Test
  void aSessionIdIsIgnored() {
    assertThat(agent.header("Mcp-Session-Id", "left-over").call("a").text()).isEqualTo("ran a");
    assertThat(server.await("tools/call").header("Mcp-Session-Id")).isNull();
  }

  @Test
  void headersThatAreMissingRepeatedOrUnlikeTheBodyAreRefused() {
    for (Agent wrong :
        List.of(
            mirroring.header("Mcp-Name", "b"),
            mirroring.header("Mcp-Name", "A"),
            mirroring.header("Mcp-Name", "=?base64?Yg==?="),
            mirroring.header("Mcp-Name", "=?base64?!?="),
            mirroring.repeatHeader("Mcp-Name", "b"),
            mirroring.without("Mcp-Name"),
            mirroring.header("Mcp-Method", "ping"),
            mirroring.without("Mcp-Method"),
            mirroring.header("MCP-Protocol-Version", Messages.LEGACY),
            mirroring.without("MCP-Protocol-Version"))) {
      Reply reply = wrong.post(CALL);
      assertThat(reply.status()).as(reply.body()).isEqualTo(400);
      assertThat(reply.errorCode()).isEqualTo(-32020);
      assertThat(reply.json().path("id").asInt()).isEqualTo(1);
    }
    assertThat(server.received()).isEmpty();
  }

  @Test
  void aWrappedNameIsComparedDecoded() {
    String uri = "workouts://été";
    String wrapped = "=?base64?" + Base64.getEncoder().encodeToString(uri.getBytes(UTF_8)) + "?=";
    Agent reader = agent.header("Mcp-Method", "resources/read").header("Mcp-Name", wrapped);

    Reply reply =
        reader.post(
            Messages.request(1, "resources/read", "{\"uri\":\"" + uri + "\"," + META + "}"));

    assertThat(reply.outcome()).isEqualTo("allowed");
    assertThat(server.await("resources/read").header("Mcp-Name")).isEqualTo(wrapped);
  }

  @Test
  void aParameterHeaderMustSayWhatItsArgumentSays() {
    String schema = "{'properties':{'zone':{'type':'string','x-mcp-header':'Zone'}}}";
    zoned.toolList(quoted("[{'name':'a','inputSchema':" + schema + "}]"));
    Agent north = deployment.agent("zoned").modern().header("Mcp-Param-Zone", "north");

    assertThat(north.call("a", quoted("{'zone':'south'}")).errorCode()).isEqualTo(-32020);
    assertThat(north.call("a", "{}").errorCode()).isEqualTo(-32020);
    assertThat(zoned.calls()).isEmpty();
    assertThat(north.call("a", quoted("{'zone':'north'}")).text()).isEqualTo("ran a");
  }

  @Test
  void theGatewaysOwnResultsCarryAResultType() {
    Reply denied = agent.call("b");

    assertThat(denied.outcome()).isEqualTo("denied");
    assertThat(denied.result().path("resultType").asText()).isEqualTo("complete");
  }

  @Test
  void aServersRefusalKeepsItsStatusAndCode() {
    String error = Messages.error(1, -32022, "Unsupported version");
    server.onTool("a", (request, reply) -> reply.status(400).message(error));

    Reply reply = mirroring.post(CALL);

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.body()).isEqualTo(error);
  }

  @Test
  void inFrontOfAnOlderServerAClientSeesWhatMakesItFallBack() {
    Reply direct = Agent.at(older.url()).modern().request("server/discover", "{}");
    Reply relayed = deployment.agent("older").modern().request("server/discover", "{}");

    assertThat(relayed.status()).isEqualTo(direct.status());
    assertThat(relayed.errorCode()).isEqualTo(direct.errorCode());
    assertThat(deployment.agent("older").initialize().call("a").text()).isEqualTo("ran a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void disconnectingCancelsTheCall(boolean http2) {
    var cancelled = new CompletableFuture<Void>();
    server.onTool("a", (request, reply) -> cancelled.complete(Async.join(reply.hungUp())));
    Reply reply = (http2 ? agent.http2() : agent).call("a");
    server.await("tools/call");

    reply.hangUp();

    assertThat(cancelled).succeedsWithin(PATIENCE);
  }

  @Test
  void callersThatShareAnIdDoNotCollide() {
    var both = new CountDownLatch(2);
    server.onTool(
        "a",
        (request, reply) -> {
          both.countDown();
          both.await();
          reply.text("done");
        });

    assertThat(List.of(mirroring.post(CALL), mirroring.post(CALL)))
        .map(Reply::text)
        .containsOnly("done");
  }

  @Test
  void aSubscriptionStaysOpenAndRelaysWhatItAskedFor() {
    String meta = quoted("{'_meta':{'io.modelcontextprotocol/subscriptionId':9}}");
    String changed = Messages.notification("notifications/tools/list_changed", meta);
    server.on(
        "subscriptions/listen",
        (request, reply) ->
            reply
                .event(Messages.notification("notifications/subscriptions/acknowledged", meta))
                .event(changed));
    String wanted =
        "{'notifications':{'toolsListChanged':true,'resourceSubscriptions':['workouts://a']}}";

    Reply stream = agent.request(9, "subscriptions/listen", quoted(wanted));

    assertThat(stream.awaitEvent("notifications/tools/list_changed"))
        .isEqualTo(Json.parse(changed));
    assertThat(stream.events().get(0).path("method").asText()).endsWith("/acknowledged");
    assertThat(stream.isOver()).isFalse();
    stream.hangUp();
  }

  @Test
  void aSubscriptionCannotWatchWhatCannotBeRead() {
    String wanted = "{'notifications':{'resourceSubscriptions':['workouts://a','secrets://keys']}}";

    assertThat(agent.request("subscriptions/listen", quoted(wanted)).errorCode()).isEqualTo(-31001);
    assertThat(server.received()).isEmpty();
  }
}
