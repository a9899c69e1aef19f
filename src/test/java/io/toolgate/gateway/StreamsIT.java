package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Json.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Async;
import io.toolgate.testing.Json;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that arrive over time, and conversations that run in both directions. */
class StreamsIT {
  @RegisterExtension
  static final SharedGateway deployment = new SharedGateway().settings("heartbeat: 1s");

  static final RecordingServer server = deployment.server("main", "default: allow").sessions();
  static final RecordingServer counted = deployment.server("counted", "default: allow");

  private static final String PROGRESS =
      Messages.notification("notifications/progress", quoted("{'progressToken':'p','progress':1}"));

  private final Agent agent = deployment.agent("main").initialize();

  @Test
  void progressArrivesWhileTheCallStillRuns() {
    var seen = new CountDownLatch(1);
    server.onTool(
        "slow",
        (request, reply) -> {
          reply.event(PROGRESS);
          seen.await();
          reply.text("done");
        });

    Reply reply = agent.header("Accept-Encoding", "gzip").call("slow");

    assertThat(reply.awaitEvent("notifications/progress")).isEqualTo(Json.parse(PROGRESS));
    assertThat(reply.header("Content-Encoding")).isNull();
    assertThat(reply.header("X-Accel-Buffering")).isEqualTo("no");
    seen.countDown();
    assertThat(reply.text()).isEqualTo("done");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sampling/createMessage", "elicitation/create", "roots/list", "ping"})
  void theServerMayAskTheClientMidCall(String method) {
    server.onTool(
        "ask",
        (request, reply) -> {
          // The same id as the call's own: each side numbers its requests by itself.
          reply.event(Messages.request(request.id(), method, "{}"));
          reply.text(server.await("POST").body());
        });

    Reply call = agent.call("ask");
    String answer = Messages.result(call.awaitEvent(method).get("id"), quoted("{'mine':1.0}"));
    Reply accepted = agent.post(answer);

    assertThat(accepted.status()).isEqualTo(202);
    assertThat(accepted.body()).isEmpty();
    assertThat(call.text()).isEqualTo(answer);
  }

  @Test
  void aQuestionThatTheClientCannotReceiveIsAnsweredForIt() {
    server.onTool(
        "ask",
        (request, reply) -> {
          reply.event(Messages.request("\"q\"", "elicitation/create", "{}"));
          reply.text(server.await("POST").body());
        });

    JsonNode answer = Json.parse(agent.header("Accept", "application/json").call("ask").text());

    assertThat(answer.path("id").asText()).isEqualTo("q");
    assertThat(answer.has("error")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void readsAStreamThatArrivesByteByByte(String lineEnd) {
    server.onTool(
        "drip",
        (request, reply) -> {
          String result = Messages.result(request.id(), Messages.text("é€😀"));
          String stream =
              "id: 0\ndata:\n\n: note\ndata: " + PROGRESS + "\n\ndata:" + result + "\n\n";
          reply.begin("text/event-stream");
          for (byte next : stream.replace("\n", lineEnd).getBytes(UTF_8)) {
            reply.write(Buffer.buffer().appendByte(next));
          }
          reply.end();
        });

    Reply reply = agent.call("drip");

    assertThat(reply.messages()).hasSize(2);
    assertThat(reply.text()).isEqualTo("é€😀");
  }

  @Test
  void aQuietGetStreamOpensAtOnceAndKeepsBeating() {
    server.on("GET", (request, reply) -> reply.begin("text/event-stream"));

    Reply stream = agent.listen();

    assertThat(stream.status()).isEqualTo(200);
    eventually().until(() -> comments(stream) >= 2);
    assertThat(stream.events()).isEmpty();
    stream.hangUp();
  }

  @Test
  void aCallThatTheServerIsSilentAboutKeepsBeatingUntilItsJsonArrives() {
    var beaten = new CountDownLatch(1);
    server.onTool(
        "silent",
        (request, reply) -> {
          beaten.await();
          reply.result(Messages.text("done").replace(",", ",\n"));
        });

    Reply reply = agent.call("silent");
    eventually().until(() -> comments(reply) >= 2);
    beaten.countDown();

    assertThat(reply.text()).isEqualTo("done");
  }

  @Test
  void aHeartbeatNeverLandsInsideAnEvent() {
    var beaten = new CountDownLatch(1);
    String text = "x".repeat(2_000_000);
    server.on("GET", (request, reply) -> reply.begin("text/event-stream"));
    server.onTool(
        "halting",
        (request, reply) -> {
          String event = "data: " + Messages.result(request.id(), Messages.text(text)) + "\n\n";
          reply.begin("text/event-stream").write(event.substring(0, event.length() - 100));
          beaten.await();
          reply.write(event.substring(event.length() - 100)).end();
        });

    Reply reply = agent.call("halting");
    Reply clock = agent.listen();
    eventually().until(() -> comments(clock) >= 3);
    beaten.countDown();

    assertThat(reply.text().equals(text)).as("the text is intact").isTrue();
    clock.hangUp();
  }

  @Test
  void aStreamThatTheServerClosesOnPurposeCanBeResumed() {
    server.onTool(
        "poll",
        (request, reply) ->
            reply.begin("text/event-stream").write("id: e1\nretry: 50\ndata:\n\n").end());
    server.on(
        "GET", (request, reply) -> reply.event(Messages.result(77, Messages.text("late"))).end());

    Reply first = agent.request(77, "tools/call", Messages.callParams("poll", "{}"));
    assertThat(first.messages()).as("no error stands in for the answer to come").isEmpty();
    assertThat(first.body()).contains("retry: 50");
    String eventId =
        first.body().lines().filter(line -> line.startsWith("id:")).findFirst().orElseThrow();

    Reply resumed = agent.header("Last-Event-ID", eventId.substring(3).strip()).listen();

    assertThat(resumed.text()).isEqualTo("late");
    assertThat(server.await("GET").header("Last-Event-ID")).isEqualTo("e1");
  }

  @Test
  void aCancellationReachesTheServerAsWritten() {
    server.onTool("long", (request, reply) -> reply.event(PROGRESS));
    Reply call = agent.request("\"c\"", "tools/call", Messages.callParams("long", "{}"));
    call.awaitEvent("notifications/progress");
    String cancel = Messages.notification("notifications/cancelled", quoted("{'requestId':'c'}"));

    assertThat(agent.post(cancel).status()).isEqualTo(202);

    assertThat(server.await("notifications/cancelled").body()).isEqualTo(cancel);
    call.hangUp();
  }

  @Test
  void manyOpenStreamsStarveNoCallAndLeaveNothingBehind() {
    var closed = new AtomicInteger();
    counted.on(
        "GET",
        (request, reply) -> {
          Async.join(reply.event(PROGRESS).hungUp());
          closed.incrementAndGet();
        });
    Agent caller = deployment.agent("counted");
    List<Reply> streams = Stream.generate(() -> caller.initialize().listen()).limit(40).toList();
    streams.forEach(stream -> stream.awaitEvent("notifications/progress"));

    assertThat(caller.call("a").text()).isEqualTo("ran a");
    eventually().until(() -> openStreams() == 40);

    streams.get(0).hangUp();
    eventually().until(() -> closed.get() == 1);
    assertThat(streams.subList(1, 40)).noneMatch(Reply::isOver);
    streams.forEach(Reply::hangUp);
    eventually().until(() -> closed.get() == 40 && openStreams() == 0);
  }

  private static double openStreams() {
    return deployment.gateway().metric("toolgate_open_streams", "server", "counted");
  }

  private static long comments(Reply reply) {
    return reply.soFar().lines().filter(line -> line.startsWith(":")).count();
  }
}
