package io.toolgate.approval;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.client.McpSyncClient;
import io.restassured.RestAssured;
import io.toolgate.crypto.Digests;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Async;
import io.toolgate.testing.Json;
import io.toolgate.testing.Messages;
import io.toolgate.testing.Received;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SdkClients;
import io.toolgate.testing.SharedGateway;
import io.vertx.core.http.HttpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A person decides while the request is still open. Each test has an identity of its own. */
class ApprovalIT {
  private static final String POLICY =
      """
      default: deny
      tools:
        refund:
          deny_if: [{conditions: [{path: args.amount, op: gt, value: 5000}]}]
          require_approval_if: [{conditions: [{path: args.amount, op: gt, value: 500}]}]
          limits: [{counter: refunds, max: 4000, window: day, scope: identity, increment_from: args.amount}]
        wire: {action: require_approval, approvers: [finance]}
        brief: {action: require_approval, approval_timeout: 1s}
      """;

  private static final List<Received> notices = new CopyOnWriteArrayList<>();
  private static final HttpServer receiver =
      join(
          Async.vertx()
              .createHttpServer()
              .requestHandler(
                  request ->
                      request
                          .body()
                          .onSuccess(
                              body -> {
                                boolean repeat =
                                    notices.stream()
                                        .anyMatch(earlier -> earlier.bytes().equals(body));
                                notices.add(
                                    new Received("POST", request.uri(), request.headers(), body));
                                request.response().setStatusCode(repeat ? 200 : 503).end();
                              }))
              .listen(0, "127.0.0.1"));

  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway()
          .identities(
              "sdk",
              "modern",
              "progress",
              "leaver",
              "rejected",
              "expired",
              "refused",
              "spender",
              "edited",
              "paged",
              "ann")
          .settings(
              """
              admin:
                users:
                  ann: {token_sha256: "%s", role: approver, groups: [finance]}
                  ben: {token_sha256: "%s", role: approver}
              approvals:
                webhooks: [{url: "http://127.0.0.1:%d/finance", secret: webhook-secret-0123456789, groups: [finance]}]
              """
                  .formatted(
                      Digests.sha256Hex(adminToken("ann")),
                      Digests.sha256Hex(adminToken("ben")),
                      receiver.actualPort()));

  static final RecordingServer shop = deployment.server("shop", POLICY);
  static final RecordingServer editable = deployment.server("editable", POLICY);

  @AfterAll
  static void stopReceiver() {
    join(receiver.close());
  }

  private static String adminToken(String user) {
    return SharedGateway.token("approver-" + user);
  }

  private static Agent agent(String identity) {
    return deployment.agent("shop", identity).initialize();
  }

  private static Reply refund(Agent agent, int amount) {
    return agent.call("refund", "{\"amount\":" + amount + "}");
  }

  private static List<String> approvals(String identity) {
    List<String> ids = new ArrayList<>();
    String body =
        RestAssured.given()
            .auth()
            .oauth2(adminToken("ben"))
            .get(deployment.gateway().admin() + "/api/v1/approvals?state=pending")
            .asString();
    for (JsonNode item : Json.parse(body).path("items")) {
      if (item.path("identity").asText().equals(identity)) {
        ids.add(item.path("id").asText());
      }
    }
    return ids;
  }

  private static String awaitPending(String identity) {
    return eventually().until(() -> approvals(identity), ids -> !ids.isEmpty()).get(0);
  }

  private static int decide(String approver, String verdict, String id) {
    return RestAssured.given()
        .auth()
        .oauth2(adminToken(approver))
        .contentType("application/json")
        .body("{\"reason\":\"ticket 7\"}")
        .post(deployment.gateway().admin() + "/api/v1/approvals/" + id + "/" + verdict)
        .statusCode();
  }

  @Test
  void anUnmodifiedClientGetsTheRealResultAndTheApproverIsRecorded() {
    try (McpSyncClient client =
        SdkClients.connect(
            SdkClients.http(
                deployment.gateway().mcp("shop"),
                Map.of("Authorization", "Bearer " + SharedGateway.token("sdk"))))) {
      CompletableFuture<String> result =
          CompletableFuture.supplyAsync(
              () -> SdkClients.text(SdkClients.call(client, "refund", Map.of("amount", 600))));
      String id = awaitPending("sdk");
      assertThat(shop.calls()).isEmpty();
      assertThat(decide("ben", "approve", id)).isEqualTo(200);
      assertThat(join(result)).isEqualTo("ran refund");
      assertThat(shop.calls()).hasSize(1);
      assertThat(deployment.gateway().audit())
          .map(JsonNode::toString)
          .anySatisfy(record -> assertThat(record).contains(id, "approved", "\"ben\"", "ticket 7"));
    }
  }

  @Test
  void aClientOfTheStatelessRevisionDoesToo() {
    Reply reply = refund(deployment.agent("shop", "modern").modern(), 600);
    decide("ben", "approve", awaitPending("modern"));
    assertThat(reply.text()).isEqualTo("ran refund");
  }

  @Test
  void progressIsSentMeanwhileIfItWasAskedFor() {
    Reply reply =
        agent("progress")
            .request(
                "tools/call",
                Json.quoted(
                    "{'name':'refund','arguments':{'amount':600},'_meta':{'progressToken':'p'}}"));
    assertThat(reply.awaitEvent("notifications/progress").at("/params/progressToken").asText())
        .isEqualTo("p");
    decide("ben", "approve", awaitPending("progress"));
    assertThat(reply.text()).isEqualTo("ran refund");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallerWhoHasLeftRunsNothingUntilItRepeatsTheCall(boolean politely) {
    Agent agent = agent("leaver");
    Reply reply =
        agent.request(77, "tools/call", Messages.callParams("refund", "{\"amount\":600}"));
    String id = awaitPending("leaver");
    eventually().until(() -> deployment.gateway().metric("toolgate_approvals_waiting") == 1);
    if (politely) {
      agent.post(Messages.notification("notifications/cancelled", "{\"requestId\":77}")).status();
    } else {
      reply.hangUp();
    }
    eventually().until(() -> deployment.gateway().metric("toolgate_approvals_waiting") == 0);
    assertThat(decide("ben", "approve", id)).isEqualTo(200);
    assertThat(refund(agent, 1).outcome()).isEqualTo("allowed");
    assertThat(shop.calls()).hasSize(1);
    assertThat(refund(agent, 600).text()).isEqualTo("ran refund");
    assertThat(shop.calls()).hasSize(2);
  }

  @Test
  void aRejectionGivesItsReasonAndARepeatPagesNobody() {
    Agent agent = agent("rejected");
    Reply reply = refund(agent, 600);
    decide("ben", "reject", awaitPending("rejected"));
    for (Reply answer : List.of(reply, refund(agent, 600))) {
      assertThat(answer.outcome()).isEqualTo("denied");
      assertThat(answer.text()).contains("rejected", "ticket 7");
    }
    assertThat(approvals("rejected")).isEmpty();
    assertThat(shop.calls()).isEmpty();
  }

  @Test
  void expiryDenies() {
    Reply reply = agent("expired").call("brief");
    assertThat(reply.outcome()).isEqualTo("denied");
    assertThat(reply.text()).contains("expired");
    assertThat(decide("ben", "approve", reply.decision().path("approvalId").asText()))
        .isEqualTo(409);
    assertThat(shop.calls()).isEmpty();
  }

  @Test
  void nobodyIsAskedAboutACallThatWouldBeRefusedAnyway() {
    Agent agent = agent("refused");
    assertThat(refund(agent, 5001).outcome()).isEqualTo("denied");
    assertThat(refund(agent, 500).outcome()).isEqualTo("allowed");
    assertThat(refund(agent, 3501).outcome()).isEqualTo("limited");
    assertThat(approvals("refused")).isEmpty();
    assertThat(shop.calls()).hasSize(1);
  }

  @Test
  void anApprovalOverridesNoLimit() {
    Agent agent = agent("spender");
    Reply large = refund(agent, 4000);
    String id = awaitPending("spender");
    assertThat(refund(agent, 1).outcome()).as("a waiting call costs nothing").isEqualTo("allowed");
    decide("ben", "approve", id);
    assertThat(large.outcome()).isEqualTo("limited");
    assertThat(shop.calls()).hasSize(1);
  }

  @Test
  void editingTheRuleVoidsTheApproval() {
    Reply reply = deployment.agent("editable", "edited").initialize().call("wire");
    String id = awaitPending("edited");
    deployment.rewritePolicy("editable", POLICY.replace("[finance]", "[board]"));
    assertThat(reply.text()).contains("void");
    assertThat(decide("ann", "approve", id)).isEqualTo(409);
    assertThat(editable.calls()).isEmpty();
  }

  @Test
  void theGroupsWebhookIsRetriedItsLinkApprovesNothingAndOnlyTheGroupDecides() {
    Reply reply = agent("paged").call("wire");
    String id = awaitPending("paged");
    Received notice =
        eventually()
            .until(
                () ->
                    notices.stream()
                        .filter(post -> id.equals(post.header("Toolgate-Delivery")))
                        .toList(),
                posts -> posts.size() == 2)
            .get(1);
    assertThat(notice.header("Toolgate-Signature")).matches("t=\\d+,v1=[0-9a-f]{64}");
    String link = notice.json().path("url").asText();
    assertThat(link).isEqualTo(deployment.gateway().admin() + "/#/approvals/" + id);
    RestAssured.get(link.substring(0, link.indexOf('#'))).then().statusCode(200);
    assertThat(decide("ben", "approve", id)).isEqualTo(403);
    assertThat(approvals("paged")).containsExactly(id);
    assertThat(decide("ann", "approve", id)).isEqualTo(200);
    assertThat(reply.text()).isEqualTo("ran wire");
  }

  @Test
  void nobodyApprovesTheirOwnCall() {
    Reply reply = refund(agent("ann"), 600);
    String id = awaitPending("ann");
    assertThat(decide("ann", "approve", id)).isEqualTo(403);
    assertThat(shop.calls()).isEmpty();
    decide("ben", "approve", id);
    assertThat(reply.text()).isEqualTo("ran refund");
  }
}
