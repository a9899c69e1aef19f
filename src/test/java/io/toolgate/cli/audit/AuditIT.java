package io.toolgate.cli.audit;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toolgate.crypto.Digests;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.Launch;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Toolgate;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a running gateway records, and what the commands make of it. */
class AuditIT {
  private static final String TOKEN = "tg_the-agents-own-token-0123456789abcdefghijk";
  private static final String WRONG_TOKEN = "a-token-that-nobody-issued";
  private static final String UPSTREAM_SECRET = "the-servers-own-credential";
  private static final String KEY = "the key of the audit chain";

  @TempDir static Path folder;
  private static RecordingServer server;
  private static Toolgate gateway;
  private static Agent agent;

  @BeforeAll
  static void makeSomeCalls() {
    server = RecordingServer.start().tools("look", "refund", "note", "wipe");
    Folders.write(
        folder.resolve("policy.yaml"),
        """
        version: "1"
        default: deny
        tools:
          look: {}
          note: {audit: values}
          wipe: {action: deny}
          refund:
            deny_if: [{conditions: [{path: args.amount, op: gt, value: 500}]}]
        """);
    Path config =
        Folders.write(
            folder.resolve("toolgate.yaml"),
            """
            servers:
              shop: {url: "%s", headers: {Authorization: "Bearer ${env:SHOP}"}, policy: policy.yaml}
            identities:
              bot: {token_sha256: "%s", grants: {shop: {}}}
            audit: {stdout: true}
            """
                .formatted(server.url(), Digests.sha256Hex(TOKEN)));
    gateway =
        Toolgate.command("run", "--config", config)
            .env("SHOP", UPSTREAM_SECRET)
            .env("TOOLGATE_AUDIT_KEY", KEY)
            .serve();
    agent = gateway.agent().bearer(TOKEN).initialize();
    agent.call("refund", "{\"amount\":200,\"card\":\"4111-1111\"}").body();
    agent
        .call(
            "note",
            "{\"text\":\"%s and %s\",\"password\":\"open-sesame\"}"
                .formatted(TOKEN, UPSTREAM_SECRET))
        .body();
    agent.call("wipe").body();
    gateway.agent().bearer(WRONG_TOKEN).call("look").body();
    eventually().until(() -> records("auth_failure").size() == 1 && records("result").size() == 2);
  }

  @AfterAll
  static void stop() {
    gateway.close();
    server.close();
  }

  @Test
  void aCallHasADecisionAndAResult() {
    JsonNode decision = records("decision").get(0);

    assertThat(decision.toString())
        .contains(
            "\"identity\":\"bot\"",
            "\"server\":\"shop\",\"method\":\"tools/call\",\"tool\":\"refund\",\"outcome\":\"allowed\",\"rule\":\"/tools/refund\"",
            "\"argumentNames\":[\"amount\",\"card\"],\"arguments\":{\"amount\":200}");
    assertThat(decision.path("policy").asText()).hasSize(16);
    assertThat(records("result").get(0).path("call")).isEqualTo(decision.path("call"));
    assertThat(records("result").get(0).path("status").asText()).isEqualTo("ok");
  }

  @Test
  void noSecretIsRecordedOrLogged() {
    assertThat(gateway.audit() + gateway.stdout() + gateway.stderr())
        .contains("[masked] and [masked]")
        .doesNotContain(
            TOKEN,
            WRONG_TOKEN,
            UPSTREAM_SECRET,
            KEY,
            agent.sessionId(),
            "open-sesame",
            "4111-1111");
  }

  @Test
  void standardOutputCarriesTheRecordsAndNothingElse() {
    eventually()
        .untilAsserted(
            () ->
                assertThat(gateway.stdout().lines().map(Json::parse).toList())
                    .isEqualTo(gateway.audit()));
  }

  @Test
  void statusSeesTheGatewayFromAnotherProcess() {
    JsonNode status = Json.parse(succeed("status", "--data", gateway.data(), "--format", "json"));

    assertThat(status.at("/gateways/0/pid").asLong()).isEqualTo(gateway.pid());
    assertThat(status.at("/gateways/0/listen").asText()).isEqualTo(gateway.mcp().toString());
    assertThat(status.at("/recentDenials/0/tool").asText()).isEqualTo("wipe");
    assertThat(status.at("/totals/authFailures").asInt()).isEqualTo(1);
  }

  @Test
  void aBadTokenIsAFailedAuthenticationAndNoLogin() {
    assertThat(succeed("status", "--data", gateway.data())).contains(", 1 authentication failed, ");
    assertThat(gateway.metrics()).contains("Refusals and failed authentications");
  }

  @Test
  void queryFindsTheDenial() {
    assertThat(
            succeed(
                "audit",
                "query",
                "--data",
                gateway.data(),
                "--outcome",
                "denied",
                "--since",
                "1h",
                "--format",
                "csv"))
        .hasLineCount(2)
        .contains(",shop,tools/call,wipe,denied,");
  }

  @Test
  void tailFollowsNewCalls() {
    try (Toolgate tail =
        Toolgate.command("audit", "tail", "--follow", "--data", gateway.data()).start()) {
      tail.awaitOutput("denied +bot +shop +wipe");
      agent.call("look");

      assertThat(tail.awaitOutput("allowed +bot +shop +look +(\\S+)\n")).isEqualTo("/tools/look");
    }
  }

  @Test
  void verifyChecksTheLiveLogWithItsKey() {
    assertThat(succeed("audit", "verify", "--data", gateway.data(), "--format", "json"))
        .contains("\"intact\":true", "\"keyed\":true");
  }

  @Test
  void replayShowsWhatAStricterPolicyWouldChange() {
    Path stricter =
        Folders.write(
            folder.resolve("new.yaml"),
            Folders.read(folder.resolve("policy.yaml")).replace("500", "100"));

    assertThat(succeed("audit", "replay", "--data", gateway.data(), "--policy", stricter))
        .contains("1 would change", "/tools/refund/deny_if/0: 1 call, allowed -> denied");
  }

  @Test
  void aLearnedPolicyChangesNoRecordedCall() {
    String learned =
        succeed("learn", "--data", gateway.data(), "--policy", folder.resolve("policy.yaml"));
    Path file = Folders.write(folder.resolve("learned.yaml"), learned);

    assertThat(learned)
        .contains("{path: args.amount, op: lte, value: 400}")
        .doesNotContain("wipe:", TOKEN, UPSTREAM_SECRET);
    assertThat(succeed("audit", "replay", "--data", gateway.data(), "--policy", file))
        .contains(": 0 would change");
  }

  private static String succeed(Object... arguments) {
    Launch.Result result = Toolgate.command(arguments).env("TOOLGATE_AUDIT_KEY", KEY).run();
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }

  private static List<JsonNode> records(String type) {
    return gateway.audit().stream()
        .filter(record -> record.path("type").asText().equals(type))
        .toList();
  }
}
