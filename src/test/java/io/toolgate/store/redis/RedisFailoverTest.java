package io.toolgate.store.redis;

import static io.toolgate.store.Samples.TIMEOUT;
import static io.toolgate.store.Samples.calls;
import static io.toolgate.store.Samples.draw;
import static io.toolgate.store.Samples.held;
import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static io.toolgate.testing.RedisGroup.MASTER;
import static io.toolgate.testing.RedisGroup.PASSWORD;
import static io.toolgate.testing.RedisGroup.SENTINEL_PASSWORD;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.approval.ApprovalStore;
import io.toolgate.approval.Claim;
import io.toolgate.approval.HeldCall;
import io.toolgate.approval.Verdict;
import io.toolgate.block.Block;
import io.toolgate.limit.BucketLevel;
import io.toolgate.limit.Draw;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.limit.Take;
import io.toolgate.store.StateStore;
import io.toolgate.store.StoreSettings;
import io.toolgate.testing.Async;
import io.toolgate.testing.Certificates;
import io.toolgate.testing.RedisGroup;
import io.toolgate.testing.RedisGroup.Kind;
import io.toolgate.testing.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sentinel and Cluster over TLS, while the old primary lives on. {@code FailoverIT} kills it. A
 * group takes seconds to form, so each test takes one through several events.
 */
class RedisFailoverTest {
  @TempDir Path data;
  private final List<Draw> one = List.of(draw(calls("a", 1_000, Duration.ofDays(365))));
  private final HeldCall refund = held("{}");
  private final List<StateStore> opened = new ArrayList<>();
  private RedisGroup group;

  @AfterEach
  void close() {
    opened.forEach(store -> join(store.close()));
    if (group != null) {
      group.close();
    }
  }

  @Test
  void followsTheSentinelsAndLosesOnlyWhatWasNotReplicated() {
    group = RedisGroup.start(Kind.SENTINEL, true);
    assertSentinelMistakesAreNamed();
    RedisServer sentinel = group.others().get(0);
    RedisServer stalled = group.others().get(1);
    stalled.stall();
    List<RedisServer> informed = group.others();
    RedisServer deaf = group.addDeafSentinel();
    StateStore store = open(group.urlOf(List.of(stalled, deaf, sentinel)));
    take(store);
    stalled.resume();
    eventually().until(() -> store.failoverOutage().isEmpty());
    byte[] key = join(store.secret("session"));
    join(store.blocks().block("early", "ann", ""));
    var bounds = new ApprovalStore.Bounds(1, 1);
    join(store.approvals().open("id", refund.stored(), TIMEOUT, TIMEOUT, bounds));
    join(store.approvals().decide("id", Verdict.APPROVE, "ann", ""));
    group.awaitReplication();

    group.cutReplication();
    take(store);
    assertThat(claim(store)).isInstanceOf(Claim.Claimed.class);
    join(store.blocks().block("late", "ann", ""));
    join(store.marks().putIfAbsent("task", "bot", TIMEOUT));
    assertThat(spent(store)).isEqualTo(2);
    group.primary().command("CONFIG", "SET", "min-replicas-to-write", "1");
    assertThat(failureOfTake(store)).contains("NOREPLICAS");
    assertThat(join(store.blocks().list())).hasSize(2);
    group.primary().command("CONFIG", "SET", "min-replicas-to-write", "0");

    // Sentinels would soon demote it and close its connections. This one never learns.
    group
        .primary()
        .command(
            "ACL", "SETUSER", "default", "-exec", "-multi", "-slaveof", "-replicaof", "-client");
    eventually()
        .ignoreExceptions()
        .until(() -> sentinel.command("SENTINEL", "FAILOVER", MASTER).contains("OK"));
    eventually().ignoreExceptions().until(() -> spent(store) == 1);
    assertThat(group.primary().command("ROLE")).startsWith("master");
    assertThat(claim(store)).isInstanceOf(Claim.Claimed.class);
    assertThat(claim(store)).isInstanceOf(Claim.AlreadyRun.class);
    assertThat(join(store.blocks().list())).extracting(Block::identity).containsExactly("early");
    assertThat(join(store.marks().get("task"))).isEmpty();
    assertThat(join(open(group.urlOf(List.of(sentinel))).secret("session"))).isEqualTo(key);

    informed.forEach(RedisServer::kill);
    assertThat(spentAfterReconnecting(store)).as("with a stale sentinel").isEqualTo(1);
    deaf.kill();
    assertThat(spentAfterReconnecting(store)).as("with no sentinel").isEqualTo(1);
    eventually().until(() -> store.failoverOutage().isPresent());
  }

  private long spentAfterReconnecting(StateStore store) {
    group.replica().command("CLIENT", "KILL", "USER", "toolgate");
    return eventually().ignoreExceptions().until(() -> spent(store), any -> true);
  }

  private void assertSentinelMistakesAreNamed() {
    String url = group.urlOf(group.others().subList(0, 1));
    String sentinel = url.replaceAll(".*@|/" + MASTER + ".*", "");
    String login = "watcher:" + SENTINEL_PASSWORD + "@";
    assertRefused(url.replace(MASTER, "other"), "the sentinel watches no master named other");
    assertRefused(url.replaceFirst("\\?.*", ""), "the sentinel wants its own password");
    assertRefused(url.replace(PASSWORD, SENTINEL_PASSWORD), "WRONGPASS");
    assertRefused("rediss://" + login + sentinel, "is a sentinel: use rediss+sentinel://");
    assertRefused("rediss+cluster://" + login + sentinel, "is a sentinel: use rediss+sentinel://");
    assertRefused(
        group
            .urlOf(List.of(group.primary()))
            .replaceFirst("watcher.*", "toolgate&sentinel_password=" + PASSWORD),
        "neither a sentinel nor in a cluster: use rediss://");
    StateStore distrustful = open(url, null);
    assertThat(failureOfTake(distrustful)).contains("certification path");
    join(distrustful.close());
  }

  @Test
  void followsItsSlotThroughAClusterAndLosesNothingInAPlannedMove() {
    group = RedisGroup.start(Kind.CLUSTER, true);
    RedisServer stranger = group.others().get(0);
    String url = group.urlOf(List.of(stranger));
    assertRefused(url.replace("+cluster", ""), "a node of a cluster: use rediss+cluster://");
    assertRefused(
        url.replace("+cluster", "+sentinel")
            + "/main?sentinel_user=toolgate&sentinel_password="
            + PASSWORD,
        "a node of a cluster: use rediss+cluster://");
    assertRefused(url.replace(PASSWORD, SENTINEL_PASSWORD), "WRONGPASS");
    take(open(group.urlOf(List.of(group.primary())).replace("+cluster", "")));

    RedisServer dead = group.others().get(1);
    dead.kill();
    StateStore store = open(group.urlOf(List.of(dead, stranger)));
    take(store);
    join(store.blocks().block("rogue", "ann", ""));
    eventually().ignoreExceptions().untilAsserted(() -> promote(group.replica()));
    eventually().ignoreExceptions().until(() -> spent(store) == 2);
    take(store);

    group.moveSlotOf("{default}", group.replica(), stranger);
    eventually().ignoreExceptions().until(() -> spent(store) == 3);
    take(store);
    assertThat(spent(store)).isEqualTo(4);
    assertThat(stranger.command("HKEYS", "toolgate:{default}:blocks")).containsExactly("rogue");
  }

  /** Redis gives an attempt up after five seconds, and starts afresh if it is asked meanwhile. */
  private static void promote(RedisServer replica) {
    if (!replica.command("ROLE").contains("master")) {
      replica.command("CLUSTER", "FAILOVER");
    }
    eventually()
        .atMost(Duration.ofSeconds(6))
        .until(() -> replica.command("ROLE").contains("master"));
  }

  private void assertRefused(String url, String reason) {
    StateStore store = open(url);
    assertThat(failureOfTake(store)).contains(reason).doesNotContain(PASSWORD, SENTINEL_PASSWORD);
    join(store.close());
  }

  private StateStore open(String url) {
    return open(url, Certificates.loopback().ca());
  }

  private StateStore open(String url, @Nullable Path ca) {
    var settings = new StoreSettings(data, url, "default", ca, Async.PATIENCE);
    StateStore store = StateStore.open(Async.vertx(), settings, new SimpleMeterRegistry());
    opened.add(store);
    return store;
  }

  private void take(StateStore store) {
    assertThat(join(store.buckets().take(one))).isInstanceOf(Take.Granted.class);
  }

  private String failureOfTake(StateStore store) {
    Throwable failure =
        join(store.buckets().take(one).transform(done -> succeededFuture(done.cause())));
    assertThat(failure).isInstanceOf(StoreUnavailableException.class);
    return ((StoreUnavailableException) failure).detail();
  }

  private Claim claim(StateStore store) {
    return join(store.approvals().claim("id", refund.stored().key(), refund.terms(), List.of()));
  }

  private long spent(StateStore store) {
    return join(store.buckets().levels(10)).stream().mapToLong(BucketLevel::used).sum()
        / one.get(0).amount();
  }
}
