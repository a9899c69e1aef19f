package io.toolgate.admin;

import static io.toolgate.admin.AdminFixture.ADMIN;
import static io.toolgate.admin.AdminFixture.APPROVER;
import static io.toolgate.admin.AdminFixture.COACH;
import static io.toolgate.admin.AdminFixture.VIEWER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;

import io.restassured.specification.RequestSpecification;
import io.toolgate.testing.Json;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deciding approvals and blocking identities through the API. */
class AdminActionsIT {
  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway().settings(AdminFixture.SETTINGS).identities("bot", "rogue", "otto");

  static final RecordingServer server =
      deployment.server(
          "main",
          """
          default: allow
          tools:
            pay_*: {action: require_approval}
            upload: {action: require_approval, approvers: [coaches]}
          """);

  @Test
  void anApprovedCallRunsAndItsApproverIsRecorded() {
    String arguments = "{\"amount\":9007199254740993,\"rate\":1.10}";
    Reply reply = deployment.agent("main").call("pay_bill", arguments);
    String id = awaitPending("pay_bill");

    as(VIEWER)
        .get("/api/v1/approvals/{id}", id)
        .then()
        .body(containsString("\"arguments\":" + arguments))
        .body("identity", equalTo("bot"))
        .body("objections.approve", containsString("approver role"));
    assertThat(server.calls()).isEmpty();

    as(APPROVER)
        .body("{\"reason\":\"Looks right\"}")
        .post("/api/v1/approvals/{id}/approve", id)
        .then()
        .statusCode(200);

    assertThat(reply.text()).isEqualTo("ran pay_bill");
    as(VIEWER)
        .get("/api/v1/audit?type=approval&tool=pay_bill")
        .then()
        .body("items.find { it.action == 'approved' }.actor", equalTo("otto"))
        .body("items.find { it.action == 'approved' }.reason", equalTo("Looks right"));
  }

  @Test
  void aRejectionTellsTheAgentWhy() {
    Reply reply = deployment.agent("main").call("pay_fine");
    String id = awaitPending("pay_fine");

    as(APPROVER)
        .body("{\"reason\":\"Not ours\"}")
        .post("/api/v1/approvals/{id}/reject", id)
        .then()
        .body("state", equalTo("rejected"));

    assertThat(reply.outcome()).isEqualTo("denied");
    assertThat(reply.text()).contains("Not ours");
    as(APPROVER)
        .post("/api/v1/approvals/{id}/approve", id)
        .then()
        .statusCode(409)
        .body("error", containsString("rejected"));
    assertThat(server.calls()).isEmpty();
  }

  @Test
  void ofTwoApproversRacingOneGetsAConflict() {
    Reply reply = deployment.agent("main").call("pay_rent");
    String id = awaitPending("pay_rent");

    List<CompletableFuture<Integer>> race =
        Stream.of(APPROVER, COACH)
            .map(
                token ->
                    CompletableFuture.supplyAsync(
                        () -> as(token).post("/api/v1/approvals/{id}/approve", id).statusCode()))
            .toList();

    assertThat(race).map(CompletableFuture::join).containsExactlyInAnyOrder(200, 409);
    assertThat(reply.outcome()).isEqualTo("allowed");
    assertThat(server.calledTools()).containsExactly("pay_rent");
  }

  @Test
  void onlyTheNamedGroupDecidesWhateverTheRole() {
    Reply reply = deployment.agent("main").call("upload");
    String id = awaitPending("upload");

    for (String outsider : List.of(APPROVER, ADMIN)) {
      as(outsider)
          .post("/api/v1/approvals/{id}/approve", id)
          .then()
          .statusCode(403)
          .body("error", containsString("coaches"));
    }
    assertThat(server.calls()).isEmpty();

    // As curl sends it: no body and no content type.
    AdminFixture.request(deployment.gateway().admin())
        .noContentType()
        .header("Authorization", "Bearer " + COACH)
        .post("/api/v1/approvals/{id}/approve", id)
        .then()
        .statusCode(200);
    assertThat(reply.outcome()).isEqualTo("allowed");
  }

  @Test
  void nobodyApprovesACallUnderTheirOwnName() {
    Reply reply = deployment.agent("main", "otto").call("pay_self");

    as(APPROVER)
        .post("/api/v1/approvals/{id}/approve", awaitPending("pay_self"))
        .then()
        .statusCode(403);

    assertThat(server.calls()).isEmpty();
    reply.hangUp();
  }

  @Test
  void aBlockStopsAnIdentityAndVoidsItsApprovalsUntilLifted() {
    deployment.agent("main", "rogue").call("pay_ransom");
    String id = awaitPending("pay_ransom");

    as(ADMIN)
        .body("{\"identity\":\"rogue\",\"reason\":\"Looping\"}")
        .post("/api/v1/blocks")
        .then()
        .body("voidedApprovals", equalTo(1));

    assertThat(deployment.agent("main", "rogue").call("read").outcome()).isEqualTo("denied");
    assertThat(server.calls()).isEmpty();
    as(APPROVER).post("/api/v1/approvals/{id}/approve", id).then().statusCode(409);
    as(VIEWER)
        .get("/api/v1/blocks")
        .then()
        .body("items.find { it.identity == 'rogue' }.reason", equalTo("Looping"));
    as(VIEWER)
        .get("/api/v1/identities")
        .then()
        .body("items.findAll { it.blocked }.name", equalTo(List.of("rogue")));
    as(VIEWER)
        .body("{\"server\":\"main\",\"identity\":\"rogue\",\"tool\":\"read\"}")
        .post("/api/v1/explain")
        .then()
        .body("outcome", equalTo("denied"));

    as(ADMIN).delete("/api/v1/blocks?identity=rogue").then().body("wasBlocked", equalTo(true));

    assertThat(deployment.agent("main", "rogue").call("read").outcome()).isEqualTo("allowed");
    as(VIEWER)
        .get("/api/v1/audit?type=admin")
        .then()
        .body(
            "items.findAll { it.target == 'rogue' }.action", equalTo(List.of("unblock", "block")));
  }

  @Test
  void anOidcSubjectOfAnySpellingCanBeBlocked() {
    String subject = "corp:https://id.example.com/../users/a+b c&d";

    as(ADMIN)
        .body("{\"identity\":" + Json.string(subject) + "}")
        .post("/api/v1/blocks")
        .then()
        .statusCode(200);

    as(VIEWER).get("/api/v1/blocks").then().body("items.identity", hasItem(subject));
    as(ADMIN)
        .queryParam("identity", subject)
        .delete("/api/v1/blocks")
        .then()
        .body("wasBlocked", equalTo(true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                    | `identity` is required
          {"identity":7}                        | `identity` must be text
          {"identity":"bot","why":"x"}          | Unknown key `why`
          {"identity":"x","identity":"bot"}     | not valid JSON
          ["bot"]                               | must be a JSON object
          identity=bot                          | not valid JSON
          """)
  void aBadBodyIsRefusedWithItsCause(String body, String cause) {
    as(ADMIN)
        .body(body)
        .post("/api/v1/blocks")
        .then()
        .statusCode(400)
        .body("error", containsString(cause));

    assertThat(deployment.agent("main").call("read").outcome()).isEqualTo("allowed");
  }

  private static String awaitPending(String tool) {
    return AdminFixture.awaitPending(deployment.gateway().admin(), tool);
  }

  private static RequestSpecification as(String token) {
    return AdminFixture.request(deployment.gateway().admin(), token);
  }
}
