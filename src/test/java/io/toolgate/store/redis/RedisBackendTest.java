package io.toolgate.store.redis;

import static io.toolgate.store.Samples.TIMEOUT;
import static io.toolgate.store.Samples.calls;
import static io.toolgate.store.Samples.draw;
import static io.toolgate.store.Samples.held;
import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.approval.Approval;
import io.toolgate.approval.ApprovalPage;
import io.toolgate.approval.ApprovalStore;
import io.toolgate.block.Block;
import io.toolgate.limit.Draw;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.limit.Take;
import io.toolgate.store.FormatOne;
import io.toolgate.store.StateStore;
import io.toolgate.store.StoreSettings;
import io.toolgate.store.backend.Backend;
import io.toolgate.store.backend.StoreHealth;
import io.toolgate.testing.Async;
import io.toolgate.testing.Certificates;
import io.toolgate.testing.Folders;
import io.toolgate.testing.RedisServer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to Redis: its clock, its keys, logging in, and its failures. */
class RedisBackendTest {
  private static final Duration SHORT = Duration.ofMillis(500);

  @TempDir Path data;
  private final Draw daily = draw(calls("a", 2, Duration.ofDays(1)));
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final List<StateStore> opened = new ArrayList<>();
  private RedisServer redis;

  @AfterEach
  void close() {
    opened.forEach(store -> join(store.close()));
    if (redis != null) {
      redis.close();
    }
  }

  private StateStore open(String url, @Nullable Path ca, Duration deadline) {
    StateStore store =
        StateStore.open(
            Async.vertx(), new StoreSettings(data, url, "default", ca, deadline), meters);
    opened.add(store);
    return store;
  }

  private StateStore open(Duration deadline) {
    StateStore store = open(redis.url(), null, deadline);
    join(store.blocks().loaded());
    return store;
  }

  private Take take(StateStore store) {
    return join(store.buckets().take(List.of(daily)));
  }

  private void awaitRecovery(StateStore store) {
    eventually()
        .ignoreExceptions()
        .until(() -> join(store.buckets().peek(List.of(daily))) != null && store.healthy());
  }

  private StoreUnavailableException failureOfTake(StateStore store) {
    return (StoreUnavailableException)
        join(store.buckets().take(List.of(daily)).transform(done -> succeededFuture(done.cause())));
  }

  @Test
  void runsOnRedisClock() {
    redis = RedisServer.start();
    StateStore store = open(Async.PATIENCE);
    long before = Long.parseLong(redis.command("TIME").get(0));
    assertThat(((Take.Granted) take(store)).atMillis() / 1000)
        .isBetween(before, Long.parseLong(redis.command("TIME").get(0)));
  }

  @Test
  void aBurstOnOneEventLoopSharesAFewScriptsAndTheLimitHolds() {
    redis = RedisServer.start();
    StateStore store = open(Async.PATIENCE);
    store.blocks().close();
    List<Draw> draws = List.of(draw(calls("a", 3_000, Duration.ofDays(1))));
    join(store.buckets().peek(draws));
    redis.command("CONFIG", "RESETSTAT");
    Promise<List<Take>> takes = Promise.promise();
    Async.vertx()
        .runOnContext(
            start ->
                Future.all(
                        IntStream.range(0, 5_000)
                            .mapToObj(i -> store.buckets().take(draws))
                            .toList())
                    .map(all -> all.<Take>list())
                    .onComplete(takes));
    assertThat(join(takes.future())).filteredOn(Take.Granted.class::isInstance).hasSize(3_000);
    assertThat(redis.command("INFO", "commandstats").get(0))
        .containsPattern("cmdstat_evalsha:calls=4\\d,");
  }

  @Test
  void reloadsAFlushedScriptWithoutTakingTwice() {
    redis = RedisServer.start();
    StateStore store = open(Async.PATIENCE);
    take(store);
    redis.command("SCRIPT", "FLUSH");
    assertThat(take(store)).isInstanceOf(Take.Granted.class);
    assertThat(take(store)).isInstanceOf(Take.Refused.class);
  }

  @Test
  void aTakeWhoseReplyIsLostIsNotSentAgain() {
    redis = RedisServer.start();
    AtomicBoolean cutNextTake = new AtomicBoolean();
    NetServer relay = join(relay(cutNextTake).listen(0, "127.0.0.1"));
    try {
      StateStore store = open("redis://127.0.0.1:" + relay.actualPort(), null, Async.PATIENCE);
      awaitRecovery(store);
      cutNextTake.set(true);
      assertThat(failureOfTake(store)).hasMessage("Redis is unavailable");
      awaitRecovery(store);
      assertThat(take(store)).isInstanceOf(Take.Granted.class);
      assertThat(take(store)).isInstanceOf(Take.Refused.class);
    } finally {
      join(relay.close());
    }
  }

  /** To cut a take is to pass it on, and to hang up on its sender. */
  private NetServer relay(AtomicBoolean cutNextTake) {
    NetClient client = Async.vertx().createNetClient();
    return Async.vertx()
        .createNetServer()
        .connectHandler(
            gateway -> {
              gateway.pause();
              client
                  .connect(redis.port(), "127.0.0.1")
                  .onSuccess(
                      server -> {
                        server.handler(gateway::write);
                        gateway.handler(
                            sent -> {
                              server.write(sent);
                              if (sent.toString().contains("\r\ntake\r\n")
                                  && cutNextTake.getAndSet(false)) {
                                server.handler(reply -> gateway.close());
                              }
                            });
                        gateway.resume();
                      });
            });
  }

  @Test
  void aListDoesNotChaseApprovalsThatAreOpenedMeanwhile() {
    redis = RedisServer.start();
    ApprovalStore approvals = open(Async.PATIENCE).approvals();
    var bounds = new ApprovalStore.Bounds(1_000, 1_000);
    join(approvals.open("first", held("{}").stored(), TIMEOUT, TIMEOUT, bounds));
    join(approvals.list(null, null, 10));
    // Sent on the list's connection, so it comes between the list's first and second run.
    Promise<ApprovalPage> listed = Promise.promise();
    Async.vertx()
        .runOnContext(
            start ->
                approvals
                    .pendingIds()
                    .onSuccess(
                        connected -> {
                          approvals.list(null, null, 10).onComplete(listed);
                          approvals.open(
                              "second", held("{\"n\":2}").stored(), TIMEOUT, TIMEOUT, bounds);
                        }));
    assertThat(join(listed.future()).items()).extracting(Approval::id).containsExactly("first");
    assertThat(join(approvals.list(null, null, 10)).items()).hasSize(2);
  }

  @Test
  void aStallOpensTheBreakerAndWhatRunsLateTakesNothing() {
    redis = RedisServer.start();
    StateStore store = open(SHORT);
    awaitRecovery(store);
    redis.stall();
    assertThat(failureOfTake(store)).hasMessageContaining("Redis");
    eventually().until(() -> failureOfTake(store).getMessage().equals("Redis is unavailable"));
    assertThat(store.healthy()).isFalse();
    assertThat(meters.get("toolgate.store.up").gauge().value()).isZero();
    assertThat(meters.get("toolgate.store.failures").counter().count()).isGreaterThan(1);
    redis.resume();
    awaitRecovery(store);
    assertThat(join(store.buckets().levels(10))).isEmpty();
  }

  @Test
  void aDurableRedisKeepsWhatWasSpentThroughAKill() {
    redis = RedisServer.startDurable();
    StateStore store = open(Async.PATIENCE);
    take(store);
    redis.kill();
    assertThat(failureOfTake(store)).hasMessage("Redis is unavailable");
    redis.restart();
    awaitRecovery(store);
    assertThat(take(store)).isInstanceOf(Take.Granted.class);
    assertThat(take(store)).isInstanceOf(Take.Refused.class);
  }

  @Test
  void blocksAndSecretsAreRestoredToARedisThatCameBackEmpty() {
    redis = RedisServer.start();
    StateStore store = open(Async.PATIENCE);
    byte[] secret = join(store.secret("session"));
    join(store.blocks().block("rogue", "ann", ""));
    redis.restart();
    eventually()
        .until(
            () ->
                redis
                    .command(
                        "EXISTS", "toolgate:{default}:secret:session", "toolgate:{default}:blocks")
                    .equals(List.of("2")));
    assertThat(store.blocks().isBlocked("rogue")).isTrue();
    assertThat(join(open(Async.PATIENCE).secret("session"))).isEqualTo(secret);
  }

  @Test
  void startsWhileRedisIsDownWithTheBlocksThatItKnew() {
    redis = RedisServer.start();
    StateStore first = open(Async.PATIENCE);
    join(first.blocks().block("rogue", "ann", ""));
    join(first.close());
    redis.kill();
    StateStore second = open(SHORT);
    assertThat(second.blocks().isBlocked("rogue")).isTrue();
    assertThat(second.healthy()).isFalse();
    redis.restart();
    awaitRecovery(second);
  }

  @Test
  void aRedisThatIsOutOfMemoryRefusesTakesAndStillServesBlocks() {
    redis = RedisServer.start();
    StateStore store = open(Async.PATIENCE);
    redis.command("CONFIG", "SET", "maxmemory", "1");
    for (int i = 0; i < 10; i++) {
      assertThat(failureOfTake(store).detail()).contains("OOM");
    }
    assertThat(join(store.blocks().list())).isEmpty();
  }

  @Test
  void reconnectsWhenThePrimaryHasBecomeAReplica() {
    redis = RedisServer.start();
    StateStore store = open(Async.PATIENCE);
    take(store);
    try (RedisServer primary =
        RedisServer.start("--requirepass", "keeps-the-replica-from-syncing")) {
      String newest = redis.command("CLIENT", "ID").get(0);
      redis.command("REPLICAOF", "127.0.0.1", "" + primary.port());
      // With no take at all, the blocks must not be read from it either.
      eventually().until(() -> !store.healthy());
      store.blocks().close();
      eventually().until(() -> failureOfTake(store).detail().contains("READONLY"));
      eventually()
          .until(
              () ->
                  redis
                      .command("CLIENT", "LIST")
                      .get(0)
                      .lines()
                      .allMatch(
                          client ->
                              Long.parseLong(client.split("[= ]")[1]) > Long.parseLong(newest)));
      redis.command("REPLICAOF", "NO", "ONE");
    }
    awaitRecovery(store);
    assertThat(take(store)).isInstanceOf(Take.Granted.class);
  }

  @Test
  void logsInWithAPasswordOrAsAUserAndPicksTheDatabase() {
    redis =
        RedisServer.start(
            "--requirepass",
            "p@ss w+rd",
            "--user",
            "app",
            "on",
            ">hunter2",
            "~toolgate:*",
            "+@all",
            "-@dangerous");
    String host = "@127.0.0.1:" + redis.port();
    assertThat(take(open("redis://:p%40ss%20w+rd" + host, null, Async.PATIENCE)))
        .isInstanceOf(Take.Granted.class);
    StateStore user = open("redis://app:hunter2" + host + "/3", null, Async.PATIENCE);
    assertThat(List.of(take(user), take(user))).allMatch(Take.Granted.class::isInstance);
    assertThat(failureOfTake(open("redis://:wrong-secret" + host, null, Async.PATIENCE)).detail())
        .contains("WRONGPASS")
        .doesNotContain("wrong-secret");
    assertThat(failureOfTake(open(redis.url(), null, Async.PATIENCE)).detail()).contains("NOAUTH");
  }

  @Test
  void speaksTlsToAServerThatItTrusts() {
    Certificates pem = Certificates.loopback();
    int port = RedisServer.freePort();
    redis =
        RedisServer.start(
            "--tls-port",
            "" + port,
            "--tls-cert-file",
            "" + pem.certificate(),
            "--tls-key-file",
            "" + pem.key(),
            "--tls-auth-clients",
            "no");
    assertThat(take(open("rediss://localhost:" + port, pem.ca(), Async.PATIENCE)))
        .isInstanceOf(Take.Granted.class);
    assertThat(failureOfTake(open("rediss://localhost:" + port, null, Async.PATIENCE)).detail())
        .contains("certification path");
  }

  @Test
  void opensFormatOne() {
    redis = RedisServer.start();
    redis.command("EVAL", FormatOne.fixture("redis.lua"), "0");
    Backend store =
        RedisBackend.open(
            Async.vertx(),
            new RedisEndpoint(redis.url(), null, Async.PATIENCE),
            null,
            "default",
            new StoreHealth("redis", meters),
            FormatOne.TIME);
    FormatOne.assertIsIn(store);
    join(store.close());
    Path copy = Folders.write(data.resolve("copy.json"), FormatOne.fixture("blocks-copy.json"));
    assertThat(join(new BlockCopy(Async.vertx(), copy).load()).blocks())
        .extracting(Block::identity)
        .containsExactly("rogue");
  }

  @Test
  void refusesANewerFormat() {
    redis = RedisServer.start();
    StateStore running = open(Async.PATIENCE);
    redis.command(
        "SET", "toolgate:{default}:bucket:" + daily.key().encode(), (char) 7 + "0123456789abcdef");
    assertThat(failureOfTake(running)).hasMessageContaining("format version 7,");
    redis.command("HSET", "toolgate:{default}:meta", "format", "2");
    assertThat(failureOfTake(running)).hasMessageContaining("format version 2,");
    assertThatThrownBy(() -> open(Async.PATIENCE)).hasMessageContaining("upgrade toolgate");
  }
}
