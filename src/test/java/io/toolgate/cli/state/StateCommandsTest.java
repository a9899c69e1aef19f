package io.toolgate.cli.state;

import static io.toolgate.store.Samples.TIMEOUT;
import static io.toolgate.store.Samples.held;
import static io.toolgate.testing.Async.join;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.approval.ApprovalStore;
import io.toolgate.audit.ApprovalEvent;
import io.toolgate.audit.AuditLog;
import io.toolgate.audit.AuditSettings;
import io.toolgate.crypto.Randomness;
import io.toolgate.store.StateStore;
import io.toolgate.store.StoreSettings;
import io.toolgate.testing.Async;
import io.toolgate.testing.Cli;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateCommandsTest {
  @TempDir Path data;

  private Cli cli(Object... words) {
    return Cli.run(Stream.concat(Arrays.stream(words), Stream.of("--data", data)).toArray());
  }

  private String hold(StoreSettings settings, String arguments) {
    return hold(settings, Randomness.hex(8), arguments);
  }

  private String hold(StoreSettings settings, String id, String arguments) {
    StateStore store = StateStore.open(Async.vertx(), settings, new SimpleMeterRegistry());
    join(store.blocks().loaded());
    join(
        store
            .approvals()
            .open(
                id,
                held("bot", "refund", arguments, "r", List.of(Set.of("finance"))).stored(),
                TIMEOUT,
                TIMEOUT,
                new ApprovalStore.Bounds(9, 9)));
    join(store.close());
    return id;
  }

  private String hold(String arguments) {
    return hold(Randomness.hex(8), arguments);
  }

  private String hold(String id, String arguments) {
    return hold(
        new StoreSettings(
            data, null, StoreSettings.DEFAULT_NAMESPACE, null, StoreSettings.DEFAULT_DEADLINE),
        id,
        arguments);
  }

  private String auditLog() throws IOException {
    try (Stream<Path> files = Files.list(data.resolve("audit"))) {
      return files
          .filter(file -> file.toString().endsWith(".jsonl"))
          .map(Folders::read)
          .collect(Collectors.joining());
    }
  }

  @Test
  void listsAndShowsWithHiddenCharactersSpelledOut() {
    String reversed = Character.toString(0x202E);
    String id = hold("{\"to\":\"a" + reversed + "b\\u001b[2J\",\n\"amounts\":[600.10,{}]}");
    assertThat(cli("approvals", "list").out())
        .hasLineCount(2)
        .contains(id, "pending", "refund", "14m")
        .doesNotContain(reversed);
    assertThat(cli("approvals", "show", id).out())
        .contains(
            "Approvers  a member of finance",
            "\"to\": \"a\\u202eb\\u001",
            "  \"amounts\": [\n    600.10,\n    {}\n  ]")
        .doesNotContain(reversed, Character.toString(0x1B));
    String json = cli("approvals", "list", "--format", "json").out();
    assertThat(json).hasLineCount(1).contains("600.10").doesNotContain(reversed);
    assertThat(Json.parse(json).at("/items/0/arguments/to").asText())
        .startsWith("a" + reversed + "b");
  }

  @Test
  void listsAcrossPagesAndSaysWhenTheLimitCutsTheListShort() {
    for (int n = 0; n < 7; n++) {
      hold("{\"text\":\"" + Integer.toString(n).repeat(220_000) + "\"}");
    }
    Cli all = cli("approvals", "list", "--format", "json");
    assertThat(Json.parse(all.out()).path("items")).hasSize(7);
    assertThat(all.err()).isEmpty();
    Cli some = cli("approvals", "list", "--limit", "6");
    assertThat(some.out()).hasLineCount(1 + 6);
    assertThat(some.err()).contains("more than these 6", "--limit");
  }

  @Test
  void approvesOnceAndRecordsWhoAndWhy() throws IOException {
    String id = hold("{}");
    assertThat(cli("approvals", "approve", id, "--as", "bot"))
        .matches(own -> own.exitCode() == 1 && own.err().contains("their own name"));
    assertThat(cli("approvals", "approve", id, "--as", "ann", "--reason", "ticket 7").exitCode())
        .isZero();
    assertThat(cli("approvals", "reject", id))
        .matches(late -> late.exitCode() == 1 && late.err().contains("already approved by ann"));
    JsonNode shown = Json.parse(cli("approvals", "show", id, "--format", "json").out());
    assertThat(shown.at("/decisionReason").asText()).isEqualTo("ticket 7");
    assertThat(cli("approvals", "list").out()).startsWith("No pending approvals");
    assertThat(cli("approvals", "list", "--state", "all").out()).contains(id);
    assertThat(auditLog()).contains(id, "\"ann\"", "ticket 7");
  }

  @Test
  void rejectsSeveralAndReportsOnEach() {
    String approved = hold("{\"n\":1}");
    String chosen = hold("{\"n\":2}");
    String spared = hold("{\"n\":3}");
    cli("approvals", "approve", approved, "--as", "ann");

    Cli result = cli("approvals", "reject", approved, "0123456789", chosen);

    assertThat(result.exitCode()).isOne();
    assertThat(result.out()).hasLineCount(1).contains("Rejected " + chosen);
    assertThat(result.err())
        .contains(
            approved + " (bot calling refund on shop) was already approved by ann", "`0123456789`");
    assertThat(cli("approvals", "list", "--tool", "refund").out()).hasLineCount(2).contains(spared);
    assertThat(cli("approvals", "list", "--identity", "Bot").out()).contains("exactly these names");
  }

  @Test
  void thePrefixOfOneIdNamesItAndAnyOtherDecidesNothing() {
    String first = hold("abcd100000000000", "{\"n\":1}");
    String second = hold("abcd200000000000", "{\"n\":2}");
    String third = hold("ef01000000000000", "{\"n\":3}");

    Cli ambiguous = cli("approvals", "approve", "abcd");
    assertThat(ambiguous.exitCode()).isOne();
    assertThat(ambiguous.err()).contains("ambiguous", first, second).doesNotContain(third);
    assertThat(cli("approvals", "approve", "e").err()).contains("at least 4 characters", third);
    assertThat(cli("approvals", "approve", "").err()).contains("no approval");
    assertThat(cli("approvals", "list").out()).contains(first, second, third);

    assertThat(cli("approvals", "show", "EF01").out()).contains(third, "\"n\": 3");
    assertThat(cli("approvals", "approve", "abcd1").out()).contains("Approved " + first);
    assertThat(cli("approvals", "reject", "abcd").err()).contains("ambiguous");
    Cli twice = cli("approvals", "reject", "ef01", third);
    assertThat(twice.exitCode()).isZero();
    assertThat(twice.out()).hasLineCount(1).contains("Rejected " + third);
    assertThat(cli("approvals", "list").out()).hasLineCount(2).contains(second);
  }

  @Test
  void blocksVoidsAndUnblocks() throws IOException {
    String id = hold("{}");
    assertThat(cli("block", "bot", "--reason", "loops").out())
        .contains("bot is blocked", "Voided 1 approval.");
    assertThat(cli("block", "bot").out()).contains("already blocked");
    assertThat(cli("block", "--list").out()).contains("bot", "loops");
    assertThat(cli("approvals", "approve", id).err())
        .contains("is void because its identity was blocked");
    assertThat(cli("unblock", "bott"))
        .matches(slip -> slip.exitCode() == 1 && slip.err().contains("did you mean bot?"));
    assertThat(cli("unblock", "bot").exitCode()).isZero();
    assertThat(cli("block", "--list", "--format", "json").out())
        .isEqualToIgnoringWhitespace("{\"items\":[]}");
    assertThat(auditLog())
        .contains("\"block\"", "\"unblock\"", "\"voided\"")
        .doesNotContain("bott");
  }

  @Test
  void mistakesGetAMessage() {
    assertThat(cli("approvals", "show", "nope"))
        .matches(result -> result.exitCode() == 1 && result.err().contains("no approval `nope`"));
    assertThat(
            List.of(
                Cli.run("approvals"),
                cli("approvals", "list", "--state", "open"),
                cli("block"),
                cli("block", "a", "--list"),
                cli("block", "a", "--namespace", "../x"),
                cli("block", "a", "--reason", "x".repeat(1_001))))
        .allSatisfy(
            result -> {
              assertThat(result.exitCode()).isEqualTo(2);
              assertThat(result.err()).isNotBlank().doesNotContain("\tat ");
            });
    assertThat(Cli.run("approvals", "list", "--data", data.resolve("typo")).err())
        .contains("no gateway has used");
    assertThat(data.resolve("typo")).doesNotExist();
  }

  @Test
  void worksOnTheRedisThatAConfigurationNames() {
    Path config = data.resolve("toolgate.yaml");
    try (RedisServer redis = RedisServer.start()) {
      String id = hold(new StoreSettings(data, redis.url(), "prod", null, Async.PATIENCE), "{}");
      Folders.write(config, "redis: " + redis.url() + "\nnamespace: prod\n");
      assertThat(cli("approvals", "reject", id, "--config", config).out()).startsWith("Rejected");
      assertThat(cli("block", "bot", "--namespace", "prod").err())
          .contains("add --redis, or a --config");
    }
    Cli down = cli("approvals", "list", "--config", config);
    assertThat(down.exitCode()).isEqualTo(2);
    assertThat(down.err()).contains("cannot use Redis at 127.0.0.1", "Connection refused");
  }

  @Test
  void aCommandWithoutTheKeyDoesNotSpoilAKeyedLog() {
    Path config = Folders.write(data.resolve("keyed.yaml"), "audit: {key: " + "k".repeat(32) + "}");
    assertThat(cli("block", "other", "--config", config).exitCode()).isZero();
    String id = hold("{}");

    for (Cli refused : List.of(cli("approvals", "approve", id), cli("unblock", "other"))) {
      assertThat(refused.exitCode()).isEqualTo(2);
      assertThat(refused.err()).contains("is keyed", "TOOLGATE_AUDIT_KEY");
    }
    assertThat(cli("approvals", "list").out()).contains(id);
    assertThat(cli("block", "bot").err()).contains("the block stands", "is keyed");

    assertThat(cli("block", "--list").out()).contains("other", "bot");
    assertThat(cli("audit", "verify", "--config", config).out()).contains("log is intact");
  }

  @Test
  void aBlockStandsAlthoughTheLogCannotBeOpened() {
    Folders.write(data.resolve("audit"), "not a folder");
    hold("{}");

    Cli blocked = cli("block", "bot");

    assertThat(blocked.exitCode()).isEqualTo(2);
    assertThat(blocked.out()).contains("bot is blocked", "Voided 1 approval");
    assertThat(blocked.err()).contains("the block stands", "cannot open the audit log");
    assertThat(cli("block", "--list").out()).contains("bot");
  }

  @Test
  void aCommandLeavesRetentionToTheGateways() throws IOException {
    cli("block", "long-ago");
    try (Stream<Path> files = Files.list(data.resolve("audit"))) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(200))));
      }
    }

    assertThat(cli("block", "bot").exitCode()).isZero();

    assertThat(auditLog()).contains("long-ago").doesNotContain("retention");
  }

  @Test
  void blockingANameThatJustMissesACallerSaysWhoWasMeant() {
    try (AuditLog log = AuditLog.open(AuditSettings.defaults(data), new SimpleMeterRegistry())) {
      for (String caller : List.of("corp:alice", "coach-bot")) {
        join(log.append(new ApprovalEvent("1", "requested", caller, "shop", "pay", null, null)));
      }
    }
    assertThat(cli("block", "alice").err()).contains("did you mean corp:alice?");
    assertThat(cli("block", "coach-bto").err()).contains("did you mean coach-bot?");
    assertThat(cli("block", "coach-bot").err()).isEmpty();
    assertThat(cli("block", "coach-bot").out()).doesNotContain("nobody");
    assertThat(cli("block", "newcomer").out()).contains("matches nobody known");
    assertThat(cli("block", "coach-*").out()).contains("matches nobody known");
  }

  @Test
  void blockingKnowsTheConfiguredIdentitiesThatHaveMadeNoCall() {
    Folders.write(data.resolve("all.yaml"), "{version: '1', default: allow}");
    Path config =
        Folders.write(
            data.resolve("named.yaml"),
            """
            servers: {shop: {url: "http://shop.test", policy: all.yaml}}
            identities: {bot: {token_sha256: "%s", grants: {shop: {}}}}
            oidc: [{name: corp, issuer: "https://login.test", audience: "https://gate.test", grants: [{claim: sub, value: ann, grants: [shop]}]}]
            """
                .formatted("a".repeat(64)));

    JsonNode slip = Json.parse(cli("block", "Bot", "--config", config, "--format", "json").out());

    assertThat(slip.path("known").asBoolean(true)).isFalse();
    assertThat(slip.path("didYouMean")).hasToString("[\"bot\"]");
    assertThat(cli("block", "--list").out()).contains("Bot");
    assertThat(cli("block", "bot", "--config", config).out()).doesNotContain("nobody");
    assertThat(cli("block", "corp:ann", "--config", config).out())
        .contains("no recent call")
        .doesNotContain("nobody");
    assertThat(cli("block", "crop:ann", "--config", config).out()).contains("nobody known");
  }
}
