package io.toolgate.gateway;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.containsStringIgnoringCase;
import static org.hamcrest.Matchers.nullValue;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RawConnection;
import io.toolgate.testing.Received;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import io.toolgate.testing.Toolgate;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The listener as an HTTP server, and the gateway as an HTTP intermediary. */
class HttpIT {
  private static final String APP = "https://app.example.com";

  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway()
          .identities("alice")
          .settings(
              """
              allowed_hosts: [gateway.example.com]
              allowed_origins: ["https://app.example.com"]
              max_request_size: 1000000
              """);

  static final RecordingServer server =
      deployment.server("main", "default: allow", "pass_headers: [X-Tenant]");
  static final RecordingServer guarded =
      deployment.server(
          "guarded", "default: allow", "headers: {Authorization: Bearer upstream-key}");

  private static final String AUTHORIZATION =
      "Authorization: Bearer " + SharedGateway.token("alice");

  private final URI endpoint = deployment.gateway().mcp("main");
  private final Agent agent = deployment.agent("main");

  @Test
  void servesWithOrWithoutATrailingSlashAndNowhereElse() {
    for (String path : List.of("/", "/mcpmain", "/mcp/other", "/mcp/main/more", "/q/metrics")) {
      assertThat(agent.to(endpoint.resolve(path)).call("a").status()).as(path).isEqualTo(404);
    }
    assertThat(agent.send("PUT", Messages.call(1, "a", "{}").getBytes(UTF_8)).status())
        .isEqualTo(405);
    assertThat(server.received()).isEmpty();

    assertThat(agent.to(URI.create(endpoint + "/?x=1")).call("a").text()).isEqualTo("ran a");
    assertThat(server.await("tools/call").uri()).isEqualTo("/mcp");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "*/*", "application/json", "text/event-stream"})
  void servesAnyAcceptHeaderAndOffersTheServerBothTypes(String accept) {
    Agent caller = accept.isEmpty() ? agent.without("Accept") : agent.header("Accept", accept);
    server.onTool("events", (request, reply) -> reply.begin("text/event-stream").text("done"));

    Reply json = caller.call("a");
    Reply events = caller.call("events");

    assertThat(json.text()).isEqualTo("ran a");
    assertThat(events.text()).isEqualTo("done");
    assertThat(server.await("tools/call").header("Accept"))
        .contains("application/json", "text/event-stream");
    if (accept.equals("application/json")) {
      assertThat(events.isEventStream()).isFalse();
    }
  }

  @Test
  void forwardsTraceContextAndListedHeadersAndNoOthers() {
    String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    Agent caller =
        agent
            .header("traceparent", trace)
            .header("tracestate", "a=1")
            .header("baggage", "b=2")
            .header("X-Tenant", "north")
            .header("X-Other", "x")
            .header("Cookie", "a=b")
            .header("Connection", "Upgrade")
            .header("Upgrade", "websocket")
            .header("Proxy-Authorization", "Basic eDp5")
            .header("Accept-Encoding", "zstd")
            .header("Toolgate-Session", "mine");

    assertThat(caller.call("a").text()).isEqualTo("ran a");

    Received call = server.await("tools/call");
    assertThat(call.header("Host")).isEqualTo(server.url().getAuthority());
    assertThat(Stream.of("traceparent", "tracestate", "baggage", "X-Tenant").map(call::header))
        .containsExactly(trace, "a=1", "b=2", "north");
    assertThat(
            List.of(
                "Authorization",
                "X-Other",
                "Cookie",
                "Upgrade",
                "Proxy-Authorization",
                "Toolgate-Session"))
        .noneMatch(call.headers()::contains);
    assertThat(String.valueOf(call.header("Accept-Encoding"))).doesNotContain("zstd");

    assertThat(agent.call("b").text()).isEqualTo("ran b");
    assertThat(server.await("tools/call").header("X-Tenant")).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Upgrade, HTTP2-Settings", "upgrade", "keep-alive"})
  void anOfferToUpgradeToHttp2IsAnsweredInHttp1(String connectionHeader) throws IOException {
    String call = Messages.call(1, "a", "{}");
    try (var connection = new RawConnection(endpoint)) {
      connection
          .beginPost(
              AUTHORIZATION,
              "Connection: " + connectionHeader,
              "Upgrade: h2c",
              "HTTP2-Settings: AAMAAABk",
              "Content-Length: " + call.length())
          .write(call);

      assertThat(connection.readHead()).startsWith("HTTP/1.1 200");
      assertThat(connection.readThrough("ran a")).endsWith("ran a");
    }
  }

  @Test
  void theServerGetsItsOwnCredentialAndSetsNoCookies() {
    guarded.onTool("a", (request, reply) -> reply.header("Set-Cookie", "a=b").text("done"));

    assertThat(deployment.agent("guarded").call("a").header("Set-Cookie")).isNull();
    assertThat(guarded.await("tools/call").headers().getAll("Authorization"))
        .containsExactly("Bearer upstream-key");
  }

  @ParameterizedTest
  @CsvSource({
    "Origin,https://evil.example",
    "Origin,https://app.example.com.evil.example",
    "Origin,http://app.example.com",
    "Origin,null",
    "Host,evil.example",
    "Host,localhost.evil.example"
  })
  void aForeignOriginOrHostIsForbidden(String header, String value) {
    assertThat(agent.header(header, value).call("a").status()).isEqualTo(403);
    assertThat(agent.header(header, value).listen().status()).isEqualTo(403);
    assertThat(server.received()).isEmpty();
  }

  @Test
  void anAllowedOriginMayReadTheSessionHeader() {
    Reply reply = agent.header("Origin", APP).header("Host", "gateway.example.com").call("a");

    assertThat(reply.text()).isEqualTo("ran a");
    assertThat(reply.header("Access-Control-Allow-Origin")).isEqualTo(APP);
    assertThat(reply.header("Access-Control-Expose-Headers"))
        .containsIgnoringCase("mcp-session-id");
    assertThat(server.await("tools/call").header("Origin")).isNull();
  }

  @Test
  void aPreflightNeedsNoCredentialsButAnAllowedOrigin() {
    given()
        .header("Origin", APP)
        .header("Access-Control-Request-Method", "POST")
        .header("Access-Control-Request-Headers", "authorization,mcp-param-zone")
        .options(endpoint)
        .then()
        .statusCode(204)
        .header("Access-Control-Allow-Origin", APP)
        .header("Access-Control-Allow-Methods", containsString("DELETE"))
        .header("Access-Control-Allow-Headers", containsStringIgnoringCase("authorization"))
        .header("Access-Control-Allow-Headers", containsStringIgnoringCase("mcp-param-zone"));
    given()
        .header("Origin", "https://evil.example")
        .options(endpoint)
        .then()
        .statusCode(403)
        .header("Access-Control-Allow-Origin", nullValue());
    assertThat(server.received()).isEmpty();
  }

  @Test
  void http2CarriesManyLargeCallsAtOnceWithoutMixingThem() {
    server.onTool(
        "echo", (request, reply) -> reply.text(request.params().at("/arguments/a").asText()));
    Agent session = agent.http2().initialize();
    List<String> texts = IntStream.range(0, 20).mapToObj(i -> (i + ",").repeat(50_000)).toList();

    List<Reply> replies =
        texts.stream().map(text -> session.call("echo", "{\"a\":\"" + text + "\"}")).toList();

    assertThat(replies.get(0).httpVersion()).isEqualTo(HttpVersion.HTTP_2);
    assertThat(replies.stream().map(Reply::text).toList().equals(texts)).isTrue();
  }

  @Test
  void theSizeLimitIsConfigurableAndOnHttp2SparesTheConnectionsOtherCalls() {
    String large = "{\"a\":\"" + "x".repeat(1_000_000) + "\"}";
    var refused = new CountDownLatch(1);
    server.onTool(
        "slow",
        (request, reply) -> {
          refused.await();
          reply.text("done");
        });
    Reply neighbour = agent.http2().call("slow");
    server.await("tools/call");

    assertThat(agent.call("a", large).status()).isEqualTo(413);
    assertThat(agent.http2().call("a", large).status()).isEqualTo(413);

    refused.countDown();
    assertThat(neighbour.text()).isEqualTo("done");
    assertThat(server.calledTools()).containsExactly("slow");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 500_000})
  void aClientThatAsksBeforeSendingIsToldToContinue(int size) throws IOException {
    String call = Messages.call(1, "a", "{\"text\":\"" + "x".repeat(size) + "\"}");
    try (var connection = new RawConnection(endpoint)) {
      connection.beginPost(
          AUTHORIZATION, "Expect: 100-continue", "Content-Length: " + call.length());

      assertThat(connection.readHead()).startsWith("HTTP/1.1 100");
      assertThat(connection.write(call).readHead()).startsWith("HTTP/1.1 200");
    }
    assertThat(server.calls()).map(Received::body).containsExactly(call);
  }

  @Test
  void pipelinedRequestsGetTheirOwnAnswersInOrder() throws IOException {
    try (var connection = new RawConnection(endpoint)) {
      for (String tool : List.of("first", "second")) {
        String call = Messages.call(1, tool, "{}");
        connection.beginPost(AUTHORIZATION, "Content-Length: " + call.length()).write(call);
      }

      assertThat(connection.readThrough("ran second"))
          .containsSubsequence("ran first", "ran second");
    }
  }

  @Test
  void largeBodiesThatArePipelinedEachArriveWhole() throws IOException {
    var random = new Random(1);
    List<String> calls = new ArrayList<>();
    for (int size : new int[] {900_000, 70_000, 70_000, 300_000, 100, 200_000}) {
      byte[] noise = new byte[size / 2];
      random.nextBytes(noise);
      String arguments = "{\"text\":\"" + HexFormat.of().formatHex(noise) + "\"}";
      calls.add(Messages.call(1, "tool" + calls.size(), arguments));
    }
    try (var connection = new RawConnection(endpoint)) {
      for (String call : calls) {
        connection.beginPost(AUTHORIZATION, "Content-Length: " + call.length()).write(call);
      }
      connection.readThrough("ran tool5");
    }

    assertThat(server.calls()).map(Received::body).isEqualTo(calls);
  }

  @Test
  void theUnreadBodyOfARefusedRequestIsNeverTakenForARequest() throws IOException {
    String call = Messages.call(1, "smuggled", "{}");
    String inner =
        "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n%s\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(endpoint.getPath(), AUTHORIZATION, call.length(), call);
    String next = Messages.call(2, "next", "{}");
    try (var connection = new RawConnection(endpoint)) {
      connection.beginPost("Content-Length: " + inner.length()).write(inner);
      connection.beginPost(AUTHORIZATION, "Content-Length: " + next.length()).write(next);

      assertThat(connection.readThrough("ran next")).startsWith("HTTP/1.1 401");
    }
    assertThat(server.calledTools()).containsExactly("next");
  }

  @Test
  void aBodyThatNeverFinishesTimesOutUnsent(@TempDir Path folder) throws IOException {
    Path policy = Folders.write(folder.resolve("policy.yaml"), "version: \"1\"\ndefault: allow");
    String call = Messages.call(1, "a", "{}");
    // A gateway of its own, since so short a timeout could catch the other tests' large bodies.
    try (var gateway =
            Toolgate.command("run", "--policy", policy, "--upstream", server.url())
                .env("TOOLGATE_READ_TIMEOUT", "1s")
                .serve();
        var connection = new RawConnection(gateway.mcp())) {
      connection.beginPost("Content-Length: " + (call.length() + 1)).write(call);

      assertThat(connection.readHead()).startsWith("HTTP/1.1 408");
    }
    assertThat(server.received()).isEmpty();
  }
}
