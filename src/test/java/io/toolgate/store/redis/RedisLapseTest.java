package io.toolgate.store.redis;

import static io.toolgate.store.Samples.TIMEOUT;
import static io.toolgate.store.Samples.calls;
import static io.toolgate.store.Samples.draw;
import static io.toolgate.store.Samples.held;
import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static io.toolgate.time.SteadyClock.SETTLING;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.approval.ApprovalStore.Bounds;
import io.toolgate.limit.Draw;
import io.toolgate.limit.Take;
import io.toolgate.policy.Taint;
import io.toolgate.store.backend.Backend;
import io.toolgate.store.backend.StoreHealth;
import io.toolgate.testing.Async;
import io.toolgate.testing.Folders;
import io.toolgate.testing.ManualClock;
import io.toolgate.testing.Prerequisites;
import io.toolgate.testing.RedisServer;
import io.toolgate.testing.WallClock;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What has lapsed leaves Redis, and nothing else does, whatever its clock shows. */
class RedisLapseTest {
  private static final String PREFIX = "toolgate:{default}:";

  private final ManualClock clock = new ManualClock("2027-01-04T10:00:00Z");
  private final List<Draw> hourly = List.of(draw(calls("a", 1, ofHours(1))));
  private final List<Supplier<Future<Void>>> closers = new ArrayList<>();
  private RedisServer redis;

  @AfterEach
  void close() {
    closers.forEach(closer -> join(closer.get()));
    if (redis != null) {
      redis.close();
    }
  }

  @Test
  void aStepOfRedisOwnClockLosesNothingAndFailsNoCall(@TempDir Path folder) throws IOException {
    Prerequisites.require(WallClock.canBeSet(), "libfaketime to step a clock");
    var wall = new WallClock(folder.resolve("clock"));
    try {
      redis = wall.serveRedis();
      Backend store = open(null);
      fill(store);
      List<String> before = keys();
      for (int days : List.of(100, 0, -100, 0)) {
        wall.set(ofDays(days));
        eventually().until(() -> daysAhead() == days);
        assertThat(join(store.buckets().take(hourly))).isInstanceOf(Take.Refused.class);
        assertThat(join(store.marks().putIfAbsent("task", "thief", TIMEOUT))).isFalse();
        assertThat(join(store.approvals().pendingIds())).hasSize(days > 0 ? 0 : 1);
        sweep(null);
        assertThat(keys()).containsExactlyInAnyOrderElementsOf(before);
      }
    } finally {
      wall.cleanUp();
    }
  }

  @Test
  void aGatewayLeavesNoKeyOfACallBehind() {
    redis = RedisServer.start();
    Backend store = open(clock);
    fill(store);
    IntStream.range(0, 1_200).forEach(n -> join(store.marks().putIfAbsent("m" + n, "", TIMEOUT)));
    assertThat(keys()).hasSizeGreaterThan(1_205);
    clock.advance(ofDays(1));
    sweep(clock);
    clock.advance(SETTLING);
    open(clock);
    eventually().until(() -> keys().isEmpty());
  }

  @Test
  void aProcessThatStartsWhileTheClockIsAheadDeletesNothing() {
    redis = RedisServer.start();
    fill(open(clock));
    List<String> before = keys();
    sweep(clock);
    for (int round = 0; round < 2; round++) {
      clock.step(ofDays(100));
      sweep(clock);
      clock.advance(SETTLING.minusSeconds(1));
      sweep(clock);
      clock.step(ofDays(-100));
      sweep(clock);
    }
    assertThat(keys()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void norDoesItWhenItHoldsOnToThatTimeAfterTheStep() {
    redis = RedisServer.start();
    fill(open(clock));
    List<String> before = keys();
    clock.step(ofDays(100));
    RedisSweeper sweeper = sweeper(clock);
    for (int minute = 0; minute < 12; minute++) {
      join(sweeper.sweep());
      clock.step(minute == 3 ? ofDays(-100) : Duration.ZERO);
      clock.advance(Duration.ofMinutes(1));
    }
    assertThat(keys()).containsAll(before.stream().filter(k -> k.contains("bucket")).toList());
  }

  @Test
  void norDoesWhatItWritesRemoveTheEntriesOfOthers() {
    redis = RedisServer.start();
    Backend store = open(clock);
    fill(store);
    List<Taint> taints = List.of(new Taint("untrusted", "mail", "read_mail", clock.instant()));
    join(store.taints().add("zoe", taints, ofHours(1)));
    clock.step(ofDays(100));
    Backend late = open(clock);
    join(
        late.approvals()
            .open("late", held("{\"a\":1}").stored(), TIMEOUT, TIMEOUT, new Bounds(9, 9)));
    join(late.taints().add("bot", taints, ofHours(1)));
    clock.step(ofDays(-100));
    assertThat(join(store.approvals().pendingIds())).contains("id");
    assertThat(join(store.taints().carriedBy("zoe")).taints()).hasSize(1);
  }

  @Test
  void aReplicaThatDoubtsAStepReturnsNothingThatOthersSpent() {
    redis = RedisServer.start();
    Backend doubting = open(clock);
    clock.step(ofHours(8));
    Backend believing = open(clock);
    assertThat(join(believing.buckets().take(hourly))).isInstanceOf(Take.Granted.class);
    assertThat(join(doubting.buckets().take(hourly))).isInstanceOf(Take.Refused.class);
    assertThat(join(believing.buckets().take(hourly))).isInstanceOf(Take.Refused.class);
  }

  @Test
  void theGuideHandsExpiryBackToRedis() {
    redis = RedisServer.start();
    fill(open(null));
    String guide = Folders.read(Path.of("docs/guides/upgrading.md"));
    Matcher command = Pattern.compile("redis-cli eval \"([^\"]+)\" 1 '(\\S+)'").matcher(guide);
    assertThat(command.find()).isTrue();
    redis.command("EVAL", command.group(1).replace('\n', ' '), "1", command.group(2));
    assertThat(keys())
        .hasSizeGreaterThan(3)
        .allSatisfy(
            key -> assertThat(Long.parseLong(redis.command("TTL", key).get(0))).isPositive());
  }

  @Test
  void whatWasWrittenAgainStaysAlsoIfAnEarlierReleaseWroteIt() {
    redis = RedisServer.start();
    Backend store = open(clock);
    fill(store);
    String bucket = PREFIX + "bucket:" + hourly.get(0).key().encode();
    redis.command("PEXPIRE", bucket, "" + ofDays(2).toMillis());
    String later = "" + clock.instant().plus(ofDays(2)).toEpochMilli();
    redis.command("ZADD", PREFIX + "pending", later, "theirs");
    clock.advance(ofDays(1));
    assertThat(join(store.marks().putIfAbsent("task", "again", ofDays(1)))).isTrue();
    sweepUpToNow();
    assertThat(keys())
        .containsExactlyInAnyOrder(
            bucket, PREFIX + "pending", PREFIX + "mark:task", PREFIX + "lapses");
    assertThat(redis.command("ZRANGE", PREFIX + "pending", "0", "-1")).containsExactly("theirs");
    // That release shortens the life of an index that has no expiry.
    assertThat(Long.parseLong(redis.command("TTL", PREFIX + "pending").get(0))).isPositive();
    clock.advance(ofDays(1));
    sweepUpToNow();
    assertThat(keys()).containsExactly(bucket);
  }

  @Test
  void aFullRedisIsStillSwept() {
    redis = RedisServer.start();
    fill(open(clock));
    redis.command("CONFIG", "SET", "maxmemory", "1");
    clock.advance(ofDays(1));
    sweepUpToNow();
    assertThat(keys()).isEmpty();
  }

  private void fill(Backend store) {
    assertThat(join(store.buckets().take(hourly))).isInstanceOf(Take.Granted.class);
    join(store.marks().putIfAbsent("task", "bot", TIMEOUT));
    join(store.approvals().open("id", held("{}").stored(), TIMEOUT, TIMEOUT, new Bounds(1, 1)));
  }

  private List<String> keys() {
    return redis.command("KEYS", "*").stream().filter(key -> !key.endsWith(":meta")).toList();
  }

  private long daysAhead() {
    Instant shown = Instant.ofEpochSecond(Long.parseLong(redis.command("TIME").get(0)));
    return Math.round(Duration.between(Instant.now(), shown).toMinutes() / 1440.0);
  }

  private void sweepUpToNow() {
    sweep(clock);
    clock.advance(SETTLING);
    sweep(clock);
  }

  /** As a process does that has just started, and so knows of no step. */
  private void sweep(InstantSource time) {
    join(sweeper(time).sweep());
  }

  private RedisSweeper sweeper(InstantSource time) {
    var session =
        new RedisSession(Async.vertx(), endpoint(), RedisKeys.of("default"), time, health());
    closers.add(session::close);
    return new RedisSweeper(session);
  }

  private Backend open(InstantSource time) {
    Backend store = RedisBackend.open(Async.vertx(), endpoint(), null, "default", health(), time);
    closers.add(store::close);
    return store;
  }

  private RedisEndpoint endpoint() {
    return new RedisEndpoint(redis.url(), null, Async.PATIENCE);
  }

  private static StoreHealth health() {
    return new StoreHealth("redis", new SimpleMeterRegistry());
  }
}
