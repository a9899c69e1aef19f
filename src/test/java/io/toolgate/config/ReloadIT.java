package io.toolgate.config;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.identity.Tokens;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Async;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Edits the files of a running gateway. Each test writes the whole configuration that it needs. */
class ReloadIT {
  private static final String RELOADS = "toolgate_config_reloads_total";
  private static final String LIMITED =
      "{version: 1, default: deny, tools: {read: {limits: [{counter: %s, max: %d, window: hour}]}}}";

  private static RecordingServer server;
  private static Workspace workspace;
  private static Toolgate gateway;

  @BeforeAll
  static void start(@TempDir Path folder) {
    server = RecordingServer.start().sessions().tools("read", "write");
    workspace = Workspace.in(folder);
    gateway = Toolgate.serve("--config", workspace.configure(configuration("policy: all.yaml")));
  }

  @AfterAll
  static void stop() {
    gateway.close();
    server.close();
  }

  @BeforeEach
  void forget() {
    server.reset();
    server.on("GET", (request, reply) -> reply.begin("text/event-stream").write(": open\n\n"));
  }

  @Test
  void aConfigMapSwapChangesThePolicyAndClientsAreTold() throws IOException {
    workspace.mount("policy.yaml", Workspace.ALLOW_ALL);
    apply(configuration("policy: mount/policy.yaml"));
    Agent agent = agent("first").initialize();
    Reply stream = agent.listen();
    assertThat(stream.status()).isEqualTo(200);
    assertThat(agent.listTools().toolNames()).containsExactly("read", "write");

    workspace.mount("policy.yaml", Workspace.ONLY_READ);

    stream.awaitEvent("notifications/tools/list_changed");
    assertThat(agent.listTools().toolNames()).containsExactly("read");
    assertThat(agent.call("write").outcome()).isEqualTo("denied");
    assertThat(server.calls()).isEmpty();
    stream.hangUp();
  }

  @Test
  void whatWasSpentSurvivesARaisedLimit() {
    workspace.write("limited.yaml", LIMITED.formatted("raised", 2));
    apply(configuration("policy: limited.yaml"));
    assertThat(outcomes(3)).containsExactly("allowed", "allowed", "limited");
    afterReload("success", () -> workspace.write("limited.yaml", LIMITED.formatted("raised", 3)));
    assertThat(outcomes(2)).containsExactly("allowed", "limited");
  }

  @Test
  void aBadEditKeepsTheOldPolicyAndSaysSo() {
    workspace.write("edited.yaml", Workspace.ONLY_READ);
    apply(configuration("policy: edited.yaml"));

    afterReload("failure", () -> workspace.write("edited.yaml", "version: '1'\ndefault: alow\n"));

    assertThat(agent("first").initialize().call("read").outcome()).isEqualTo("allowed");
    assertThat(agent("first").call("write").outcome()).isEqualTo("denied");
    assertThat(gateway.stderr()).contains("edited.yaml:2:10:", "did you mean `allow`?");
    assertThat(gateway.metric("toolgate_config_last_reload_successful")).isZero();
    eventually().until(() -> gateway.audit().toString().contains("edited.yaml:2:10"));
  }

  @Test
  void aServerCanBeAddedAndRemoved() {
    String one = configuration("policy: all.yaml");
    Agent added = gateway.agent("b").bearer("first-token");
    apply(
        one.replace(
                "servers:\n", "servers:\n  b: {url: '" + server.url() + "', policy: read.yaml}\n")
            .replace("[a]", "[a, b]"));
    assertThat(added.initialize().call("read").outcome()).isEqualTo("allowed");
    apply(one);
    assertThat(added.call("read").status()).isEqualTo(404);
  }

  @Test
  void revokingATokenClosesItsStreamsAndNobodyElses() {
    String both = configuration("policy: all.yaml");
    apply(both);
    Reply revoked = agent("first").initialize().listen();
    Agent other = agent("second").initialize();
    Reply kept = other.listen();
    assertThat(List.of(revoked.status(), kept.status())).containsOnly(200);

    apply(both.replace(Tokens.hash("first-token"), Tokens.hash("replacement")));

    eventually().until(revoked::isOver);
    assertThat(agent("first").call("read").status()).isEqualTo(401);
    assertThat(server.calls()).isEmpty();
    assertThat(other.call("read").outcome()).isEqualTo("allowed");
    assertThat(kept.isOver()).isFalse();
    kept.hangUp();
  }

  @Test
  void aRotatedSecretIsUsedWithinTheSameSession() {
    workspace.write("key", "first-key");
    apply(configuration("policy: all.yaml, headers: {X-Key: '${file:key}'}"));
    Agent agent = agent("first").initialize();
    agent.call("read").body();
    afterReload("success", () -> workspace.write("key", "second-key"));
    assertThat(agent.call("read").outcome()).isEqualTo("allowed");
    assertThat(server.calls())
        .map(call -> call.header("X-Key"))
        .containsExactly("first-key", "second-key");
  }

  @Test
  void aCallInFlightFinishesUnderTheSnapshotThatAdmittedIt() {
    apply(configuration("policy: all.yaml"));
    var release = new CompletableFuture<Void>();
    server.onTool(
        "write",
        (request, reply) -> {
          Async.join(release);
          reply.text("finished");
        });
    Agent agent = agent("first").initialize();
    Reply slow = agent.call("write");
    server.await("tools/call");
    apply(configuration("policy: read.yaml, headers: {X-Other: connection}"));
    assertThat(agent.call("write").outcome()).isEqualTo("denied");
    release.complete(null);
    assertThat(slow.text()).isEqualTo("finished");
  }

  @Test
  void aShadowedServerRunsEverythingAndRecordsWhatWouldHaveHappened() {
    workspace.write("shadowed.yaml", LIMITED.formatted("shadowed", 1));
    String enforced = "servers:\n  b: {url: '" + server.url() + "', policy: read.yaml}\n";
    apply(
        configuration("policy: shadowed.yaml, shadow: true")
            .replace("servers:\n", enforced)
            .replace("[a]", "[a, b]"));
    Agent agent = agent("first").initialize();

    assertThat(agent.listTools().toolNames()).containsExactly("read", "write");
    for (String tool : List.of("read", "read", "write")) {
      assertThat(agent.call(tool).text()).isEqualTo("ran " + tool);
    }
    assertThat(gateway.agent("b").bearer("first-token").call("write").outcome())
        .isEqualTo("denied");
    assertThat(gateway.agent("a").call("read").status()).isEqualTo(401);

    assertThat(server.calledTools()).containsExactly("read", "read", "write");
    assertThat(gateway.audit())
        .filteredOn(
            line ->
                line.path("shadow").asBoolean()
                    && line.path("method").asText().equals("tools/call"))
        .map(line -> line.path("outcome").asText())
        .endsWith("limited", "denied");
    assertThat(
            gateway.metric(
                "toolgate_decisions_total", "server", "a", "outcome", "denied", "shadow", "true"))
        .isOne();
  }

  @Test
  void theFlagFormReloadsItsPolicyAndHeaderSecretAndCanShadow() {
    Path policy = workspace.write("flag.yaml", Workspace.ALLOW_ALL);
    Path key = workspace.write("flag-key", "first-key");
    try (Toolgate single =
        Toolgate.serve(
            "--shadow",
            "--policy",
            policy,
            "--upstream",
            server.url(),
            "--header",
            "X-Key: ${file:" + key + "}")) {
      Agent agent = single.agent().initialize();
      workspace.write("flag.yaml", Workspace.ONLY_READ);
      eventually().until(() -> single.metric(RELOADS, "result", "success") == 1);
      workspace.write("flag-key", "second-key");
      eventually().until(() -> single.metric(RELOADS, "result", "success") == 2);

      assertThat(agent.call("write").text()).isEqualTo("ran write");
      assertThat(server.await("tools/call").header("X-Key")).isEqualTo("second-key");
      assertThat(single.metric("toolgate_decisions_total", "outcome", "denied", "shadow", "true"))
          .isOne();
    }
  }

  private static String configuration(String serverKeys) {
    return """
        servers:
          a: {url: "%s", %s}
        identities:
          first: {token_sha256: %s, grants: [a]}
          second: {token_sha256: %s, grants: [a]}
        """
        .formatted(
            server.url(), serverKeys, Tokens.hash("first-token"), Tokens.hash("second-token"));
  }

  /** The comment makes it an edit even if an earlier test left the same configuration. */
  private static void apply(String text) {
    afterReload("success", () -> workspace.configure(text + "# " + UUID.randomUUID()));
  }

  private static void afterReload(String result, Runnable edit) {
    double before = gateway.metric(RELOADS, "result", result);
    edit.run();
    eventually().until(() -> gateway.metric(RELOADS, "result", result) > before);
  }

  private static Agent agent(String name) {
    return gateway.agent("a").bearer(name + "-token");
  }

  private static List<String> outcomes(int calls) {
    Agent agent = agent("first").initialize();
    return IntStream.range(0, calls).mapToObj(i -> agent.call("read").outcome()).toList();
  }
}
