package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RawConnection;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Loads that are each larger than the pool that they fall in. bench/scale has the full sizes. */
class MemoryIT {
  private static final List<String> CROWD =
      IntStream.range(0, 10).mapToObj(n -> "agent" + n).toList();

  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway()
          .identities(CROWD.toArray(String[]::new))
          .identities("modest")
          .settings("read_timeout: 20s")
          .launched(launch -> launch.maxHeap("64m"));

  static final RecordingServer server = deployment.server("main", "default: allow");
  static final RecordingServer judged =
      deployment.server("judged", "default: deny\ncategories: {read: {action: allow}}");

  private final Agent modest = deployment.agent("main", "modest");
  private final List<RawConnection> connections = new ArrayList<>();

  @AfterEach
  void allMemoryComesBack() throws IOException {
    for (RawConnection connection : connections) {
      connection.close();
    }
    for (String pool : List.of("open", "streams", "requests", "replies")) {
      eventually().until(() -> metric("used_bytes", pool) == 0);
    }
  }

  @Test
  void repliesThatComeAtOnceAreAllDelivered() {
    String text = "x".repeat(250_000);
    var arrived = new CountDownLatch(200);
    server.onTool(
        "report",
        (request, reply) -> {
          arrived.countDown();
          arrived.await();
          reply.text(text);
        });

    List<Reply> replies = IntStream.range(0, 200).mapToObj(n -> agent(n).call("report")).toList();

    assertThat(replies).allMatch(reply -> reply.text().equals(text));
  }

  @Test
  void repliesThatOneIdentityLeavesUnreadHoldUpNoOther() throws IOException {
    answerWithoutEnd();
    for (int i = 0; i < 60; i++) {
      callWithoutReading(0);
    }
    eventually().until(() -> metric("waiting", "replies") >= 30);
    server.onTool("report", (request, reply) -> reply.text("x".repeat(1_000_000)));

    assertThat(modest.call("report").text()).hasSize(1_000_000);
    assertThat(metric("used_bytes", "replies")).isLessThan(metric("limit_bytes", "replies"));
    assertThat(deployment.gateway().metric("toolgate_memory_direct_bytes"))
        .isBetween(100_000.0, 16_000_000.0);
  }

  @Test
  void unreadRepliesAreBrokenOffWhenTheyKeepOthersWaiting() throws IOException {
    answerWithoutEnd();
    double before = metric("refusals_total", "replies");
    for (int i = 0; i < 40; i++) {
      callWithoutReading(i);
    }
    eventually().until(() -> metric("refusals_total", "replies") > before);
    server.onTool("report", (request, reply) -> reply.text("x".repeat(200_000)));

    assertThat(modest.call("report").text()).hasSize(200_000);
  }

  @Test
  void aLongQueueOfLargeRequestsLeavesRoomForTheSameIdentitysSmallOnes() throws IOException {
    for (int i = 0; i < 300; i++) {
      connect().beginPost(login(0), "Content-Length: 15000000");
    }

    assertThat(connections.get(299).readHead()).startsWith("HTTP/1.1 503");
    assertThat(agent(0).call("small").text()).isEqualTo("ran small");
    assertThat(metric("waiting", "requests")).isLessThan(70);
  }

  @Test
  void largeListsWaitTheirTurn() {
    server.sse().toolList(tools(5000));

    List<Reply> lists = IntStream.range(0, 6).mapToObj(n -> agent(n).listTools()).toList();

    assertThat(lists).allMatch(list -> list.toolNames().size() == 5000);
  }

  @Test
  void soDoTheListsThatTheGatewayAsksFor() {
    judged.toolList(tools(5000));

    List<Reply> calls =
        CROWD.stream().map(name -> deployment.agent("judged", name).call("get_item_7")).toList();

    assertThat(calls).extracting(Reply::text).containsOnly("ran get_item_7");
    assertThat(judged.received("tools/list")).hasSize(CROWD.size());
  }

  @Test
  void aStreamPastTheBudgetGetsAClearRefusalAndCallsStillRun() throws IOException {
    server.on("GET", (request, reply) -> reply.begin("text/event-stream"));
    String head;
    do {
      head =
          connect()
              .write(
                  "GET /mcp/main HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n"
                      .formatted(login(connections.size())))
              .readHead();
    } while (head.startsWith("HTTP/1.1 200"));

    assertThat(head).startsWith("HTTP/1.1 503").containsIgnoringCase("retry-after: 1");
    assertThat(connections.get(connections.size() - 1).readThrough("shortly"))
        .contains("no memory for another open stream");
    assertThat(server.received("GET")).hasSize(connections.size() - 1).hasSizeGreaterThan(100);
    assertThat(agent(0).call("a").text()).isEqualTo("ran a");
  }

  @Test
  void strangersConnectionsMakeRoomOldestFirstAndSpareOneThatWasServed() throws IOException {
    RawConnection kept = connect();
    assertThat(post(kept, 0, "a").readThrough("}}")).contains("ran a");
    double before = metric("refusals_total", "connections");

    for (int i = 0; i < 200; i++) {
      connect().write("POST /mcp/main HTTP/1.1\r\nX-Padding: " + "x".repeat(30_000));
    }

    eventually().until(() -> metric("refusals_total", "connections") - before > 150);
    assertThat(connections.get(1).input().transferTo(OutputStream.nullOutputStream())).isZero();
    assertThat(post(kept, 0, "b").readThrough("ran b")).contains("ran b");
    assertThat(modest.call("c").text()).isEqualTo("ran c");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void moreNewConnectionsThanThePoolHoldsAreAllHeard() throws Exception {
    // Stopped, so that all of them are waiting when it next looks.
    signal("STOP");
    try {
      for (int i = 0; i < 2000; i++) {
        connect().write("GET /nowhere HTTP/1.1\r\nHost: localhost\r\n\r\n");
      }
    } finally {
      signal("CONT");
    }

    for (RawConnection connection : connections) {
      assertThat(connection.readHead()).startsWith("HTTP/1.1 404");
    }
  }

  private static void signal(String name) throws Exception {
    String pid = Long.toString(deployment.gateway().pid());
    assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor())
        .isZero();
  }

  private void answerWithoutEnd() {
    Buffer part = Buffer.buffer("x".repeat(64 * 1024));
    server.onTool(
        "endless",
        (request, reply) -> {
          reply.begin("application/json").write("{\"id\":1,\"result\":{\"content\":\"");
          while (!reply.hungUp().isDone()) {
            reply.write(part);
          }
        });
  }

  private void callWithoutReading(int number) throws IOException {
    post(connect(), number, "endless");
  }

  private static RawConnection post(RawConnection connection, int number, String tool)
      throws IOException {
    String call = Messages.call(1, tool, "{}");
    return connection.beginPost(login(number), "Content-Length: " + call.length()).write(call);
  }

  private RawConnection connect() throws IOException {
    var connection = new RawConnection(deployment.gateway().mcp("main"));
    connections.add(connection);
    return connection;
  }

  private static String login(int number) {
    return "Authorization: Bearer " + SharedGateway.token(CROWD.get(number % CROWD.size()));
  }

  private static Agent agent(int number) {
    return deployment.agent("main", CROWD.get(number % CROWD.size()));
  }

  private static String tools(int count) {
    String tool =
        "{\"name\":\"get_item_%d\",\"description\":\"Returns one item. %s\",\"inputSchema\":{\"type\":\"object\"}}";
    return IntStream.range(0, count)
        .mapToObj(n -> tool.formatted(n, "x".repeat(100)))
        .collect(Collectors.joining(",", "[", "]"));
  }

  private static double metric(String name, String pool) {
    return deployment.gateway().metric("toolgate_memory_" + name, "pool", pool);
  }
}
