package io.toolgate.store;

import static io.toolgate.store.Cluster.agent;
import static io.toolgate.store.Cluster.awaitPending;
import static io.toolgate.store.Cluster.decide;
import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import io.toolgate.testing.Toolgate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * What two gateway processes on one store must do together. Each test has an identity of its own.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoReplicasContract {
  Cluster cluster;
  Toolgate first;
  Toolgate second;

  /** Top-level configuration keys that choose the store. */
  abstract String store();

  @BeforeAll
  void start() {
    cluster = new Cluster(store());
    CompletableFuture<Toolgate> other =
        CompletableFuture.supplyAsync(() -> cluster.start("second"));
    first = cluster.start("first");
    second = other.join();
  }

  @BeforeEach
  void forgetCalls() {
    cluster.server.clear();
  }

  @AfterAll
  void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  private List<Agent> sessions(String identity, int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> agent(n % 2 == 0 ? first : second, identity).initialize())
        .toList();
  }

  @Test
  void thirtyTwoRacingClientsAreAdmittedExactlyMaxTimes() {
    List<Agent> clients = sessions("a", 32);
    List<Reply> replies =
        IntStream.range(0, 32 * 6).mapToObj(n -> clients.get(n % 32).call("daily")).toList();
    assertThat(
            replies.stream().collect(Collectors.groupingBy(Reply::outcome, Collectors.counting())))
        .isEqualTo(Map.of("allowed", 100L, "limited", 92L));
    assertThat(cluster.server.calls()).hasSize(100);
  }

  @Test
  void aSessionOpenedOnOneReplicaWorksOnTheOtherAndSpendsExactAmounts() {
    Agent here = agent(first, "b").initialize();
    Agent there = here.to(second.mcp("shop"));
    assertThat(here.call("pay", "{\"amount\":0.99}").outcome()).isEqualTo("allowed");
    assertThat(there.call("pay", "{\"amount\":0.010001}").outcome()).isEqualTo("limited");
    assertThat(there.call("pay", "{\"amount\":-5}").outcome()).isEqualTo("denied");
    assertThat(there.call("pay", "{\"amount\":0.01}").outcome()).isEqualTo("allowed");
    assertThat(here.call("pay", "{\"amount\":0.0000001}").outcome()).isEqualTo("limited");
    assertThat(cluster.server.calls()).hasSize(2);
  }

  @Test
  void sixteenRacingRepeatsRunOnceAndOneOfTwoRacingApproversGetsAConflict() {
    List<Reply> repeats =
        sessions("c", 16).stream().map(client -> client.call("refund", "{\"order\":7}")).toList();
    String id = awaitPending(first, "c");
    eventually()
        .until(
            () ->
                first.metric("toolgate_approvals_waiting")
                        + second.metric("toolgate_approvals_waiting")
                    == 16);
    assertThat(Cluster.pending(second, "c")).containsExactly(id);

    CompletableFuture<Integer> ben =
        CompletableFuture.supplyAsync(() -> decide(second, "ben", "approve", id));
    assertThat(List.of(decide(first, "ann", "approve", id), ben.join()))
        .containsExactlyInAnyOrder(200, 409);

    assertThat(repeats).filteredOn(reply -> reply.text().equals("ran refund")).hasSize(1);
    assertThat(repeats).filteredOn(reply -> reply.text().contains("has already run")).hasSize(15);
    assertThat(cluster.server.calls()).hasSize(1);
    assertThat(Cluster.pending(second, "c")).isEmpty();
  }

  @Test
  void spendingApprovalsBlocksAndSessionsSurviveKillNine() {
    Agent before = agent(first, "d").initialize();
    assertThat(before.call("pay", "{\"amount\":0.75}").outcome()).isEqualTo("allowed");
    before.call("refund", "{\"order\":8}");
    String id = awaitPending(first, "d");
    RestAssured.given()
        .auth()
        .oauth2(Toolgate.ADMIN_TOKEN)
        .contentType("application/json")
        .body("{\"identity\":\"e\"}")
        .post(first.admin() + "/api/v1/blocks")
        .then()
        .statusCode(200);

    first.kill();
    second.kill();
    CompletableFuture<Toolgate> other =
        CompletableFuture.supplyAsync(() -> cluster.start("second"));
    first = cluster.start("first");
    cluster.server.clear();
    assertThat(agent(first, "e").call("free").outcome()).isEqualTo("denied");
    second = other.join();

    Agent after = before.to(second.mcp("shop"));
    assertThat(after.call("pay", "{\"amount\":0.26}").outcome()).isEqualTo("limited");
    assertThat(cluster.cli("approvals", "approve", id, "--as", "ann").exitCode()).isZero();
    assertThat(cluster.server.calls()).isEmpty();
    assertThat(after.call("refund", "{\"order\":8}").text()).isEqualTo("ran refund");
    assertThat(cluster.server.calledTools()).containsExactly("refund");
  }

  @Test
  void aBlockClosesStreamsVoidsApprovalsAndHoldsInShadowMode() {
    cluster.server.on(
        "GET", (request, reply) -> reply.begin("text/event-stream").write(": open\n\n"));
    List<Agent> clients = sessions("f", 2);
    Agent shadowed = second.agent("trial").bearer(SharedGateway.token("f")).initialize();
    List<Reply> streams = clients.stream().map(Agent::listen).toList();
    assertThat(streams).allMatch(Reply::isEventStream);
    Reply held = clients.get(0).call("refund", "{\"order\":9}");
    String id = awaitPending(second, "f");

    Launch.Result blocked = cluster.cli("block", "f", "--reason", "loops");
    assertThat(blocked.out()).contains("f is blocked", "Voided 1 approval");
    assertThat(blocked.err()).isEmpty();

    eventually().until(() -> held.isOver() && streams.stream().allMatch(Reply::isOver));
    assertThat(List.of(clients.get(0), clients.get(1), shadowed))
        .allSatisfy(client -> assertThat(client.call("free").text()).contains("blocked"));
    assertThat(decide(first, "ann", "approve", id)).isEqualTo(409);
    assertThat(cluster.server.calls()).isEmpty();
    assertThat(agent(first, "g").initialize().call("free").outcome()).isEqualTo("allowed");

    assertThat(cluster.cli("unblock", "f").exitCode()).isZero();
    eventually()
        .until(
            () ->
                clients.stream()
                    .allMatch(client -> client.call("free").outcome().equals("allowed")));
  }
}
