package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.toolgate.faults.Checks.Check;
import io.toolgate.faults.Upstream.Arrival;
import io.toolgate.testing.Json;
import io.toolgate.testing.Launch;
import io.toolgate.testing.RedisGroup;
import io.toolgate.testing.SharedGateway;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills the primary of Redis under load, and reports how long calls were refused. */
@EnabledOnOs(OS.LINUX) // As the rig's disks.
class FailoverIT {
  private static final Duration DETECTION =
      Duration.ofMillis(Long.getLong("faults.detection", 1000));

  @ParameterizedTest
  @EnumSource
  void bothReplicasFollowAndKeepWhatWasReplicated(RedisGroup.Kind kind) throws IOException {
    try (RedisGroup redis = RedisGroup.start(kind, false);
        Rig rig = new Rig(redis)) {
      Tally tally = new Tally(() -> rig.replicas().forEach(Replica::requireAlive));
      long replicated;
      long dead;
      try (Load load = new Load(rig, tally, new Random(1))) {
        for (Replica replica : rig.replicas()) {
          tally.awaitAny(replica, Rules.NEEDS_APPROVAL, Answer.ALLOWED);
          tally.awaitAny(replica, Rules.DAILY_CAP.tool(), Answer.LIMITED);
        }
        redis.failOverAfter(DETECTION);
        replicated = System.currentTimeMillis();
        redis.awaitReplication();
        redis.primary().kill();
        dead = System.currentTimeMillis();
        tally.awaitNext(rig.replicas(), List.of("read"), Answer.ALLOWED);
        eventually()
            .atMost(Tally.PATIENCE)
            .ignoreExceptions()
            .until(() -> redis.replica().command("ROLE").contains("master"));
        long promoted = System.currentTimeMillis();
        redis.failOverAfter(Tally.PATIENCE);
        tally.awaitNext(rig.replicas(), List.of("write"), Answer.ALLOWED);
        System.out.printf(
            "%s: promoted %d ms after the kill; both replicas served after %d ms%n",
            kind, promoted - dead, System.currentTimeMillis() - dead);
        tally.awaitNext(rig.replicas(), List.of(Rules.NEEDS_APPROVAL), Answer.ALLOWED);
        tally.awaitNext(rig.replicas(), List.of(Rules.DAILY_CAP.tool()), Answer.LIMITED);
      }
      assertThat(tally.totals()).containsKey(Answer.STORE_DOWN).doesNotContainKey(Answer.SILENT);
      judge(rig, tally, replicated, dead + DETECTION.toMillis());
      assertACommandReachesBoth(redis, rig);
    }
  }

  private static void assertACommandReachesBoth(RedisGroup redis, Rig rig) {
    Launch.Result blocked =
        Toolgate.command("block", "ann", "--redis", redis.url(), "--data", rig.operatorData())
            .run();
    assertThat(blocked.exitCode()).as(blocked.err()).isZero();
    for (Replica replica : rig.replicas()) {
      var ann = replica.process().agent(Upstream.NAME).bearer(SharedGateway.token("ann")).modern();
      eventually().until(() -> ann.call("wipe").decision().path("rule").asText().equals("block"));
      assertThat(replica.process().stderr())
          .contains("the primary of Redis is now 127.0.0.1:" + redis.replica().port())
          .doesNotContain(RedisGroup.PASSWORD, RedisGroup.SENTINEL_PASSWORD, "\tat ");
    }
  }

  /**
   * Redis answers before it replicates, so it may forget the calls that arrived around the kill.
   * Without those, every promise must hold.
   */
  private static void judge(Rig rig, Tally tally, long from, long until) throws IOException {
    BitSet audited = new BitSet();
    for (Replica replica : rig.replicas()) {
      replica.collectAudited(audited);
    }
    var evidence = new Checks.Evidence(tally.refused(), tally.approved(), audited, List.of());
    Checks all = new Checks(evidence);
    Checks replicated = new Checks(evidence);
    List<Arrival> arrivals = new ArrayList<>();
    rig.upstream.forEachArrival(arrivals::add);
    List<Arrival> safe =
        arrivals.stream().filter(call -> call.at() < from || call.at() > until).toList();
    arrivals.forEach(all::judge);
    safe.forEach(replicated::judge);
    long counted = writesCounted(rig);
    System.out.printf(
        "Answers: %s%n%d writes arrived, and Redis has counted %d. Violations around the kill: %s%n",
        tally.totals(), writes(arrivals), counted, all.violations());
    assertThat(writes(safe)).isPositive().isLessThanOrEqualTo(counted);
    assertThat(replicated.violations()).isEmpty();
    assertThat(all.violations().keySet())
        .isSubsetOf(Check.NO_LIMIT_EXCEEDED, Check.NO_APPROVAL_USED_TWICE);
  }

  private static long writes(List<Arrival> arrivals) {
    return arrivals.stream().filter(call -> call.probe().tool().equals("write")).count();
  }

  private static long writesCounted(Rig rig) {
    String buckets =
        RestAssured.given()
            .auth()
            .oauth2(Toolgate.ADMIN_TOKEN)
            .get(rig.steady.process().admin() + "/api/v1/buckets")
            .asString();
    for (var bucket : Json.parse(buckets).required("items")) {
      if (bucket.required("name").asText().contains("write")) {
        return bucket.required("used").asLong();
      }
    }
    throw new AssertionError("no bucket counts writes: " + buckets);
  }
}
