package io.toolgate.store.redis;

import static java.util.stream.Collectors.joining;

import io.toolgate.crypto.Digests;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.net.Origin;
import io.toolgate.store.backend.Backend;
import io.toolgate.store.backend.StoreHealth;
import io.toolgate.store.redis.RedisUrl.Mode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The state of one namespace in Redis or Valkey. */
public final class RedisBackend {
  private static final Logger LOG = Logger.getLogger(RedisBackend.class);

  private static final String COPY_INFIX = ".blocks-";

  private final RedisSession redis;
  private final Map<String, String> secrets = new ConcurrentHashMap<>();

  private RedisBackend(RedisSession redis) {
    this.redis = redis;
  }

  /** Without a {@code data} folder, no copy of the blocks is kept on disk. */
  public static Backend open(
      Vertx vertx,
      RedisEndpoint endpoint,
      @Nullable Path data,
      String namespace,
      StoreHealth health) {
    return open(vertx, endpoint, data, namespace, health, null);
  }

  /** With a {@code time}, scripts use it in place of Redis's clock. */
  static Backend open(
      Vertx vertx,
      RedisEndpoint endpoint,
      @Nullable Path data,
      String namespace,
      StoreHealth health,
      @Nullable InstantSource time) {
    var redis = new RedisSession(vertx, endpoint, RedisKeys.of(namespace), time, health);
    var backend = new RedisBackend(redis);
    // One copy for each Redis, so that pointing a gateway at another carries no blocks over.
    String server = Digests.sha256Hex(identify(endpoint, redis.url)).substring(0, 12);
    String copyName = namespace + COPY_INFIX + server + ".json";
    var copy = new BlockCopy(vertx, data == null ? null : data.resolve("state").resolve(copyName));
    redis.probe(Request.cmd(Command.INFO).arg("memory")).onSuccess(RedisBackend::warnOfEviction);
    if (redis.url.mode() == Mode.STANDALONE) {
      redis.probe(Greeting.request()).map(Greeting::of).onSuccess(backend::warnOfCluster);
    }
    var taints = new RedisTaints(redis);
    var blocks =
        new RedisBlocks(
            redis, copy, () -> taints.restore().compose(done -> backend.restoreSecrets()));
    taints.watchEpoch(blocks::epoch);
    long sweeping = new RedisSweeper(redis).start(vertx);
    return new Backend(
        new RedisBuckets(redis),
        new RedisApprovals(redis),
        blocks,
        new RedisPeople(redis),
        new RedisExemptions(redis),
        taints,
        new RedisLogins(redis),
        new RedisMarks(redis),
        new RedisOutbox(redis),
        backend::secret,
        () -> {
          vertx.cancelTimer(sweeping);
          return redis.close().compose(closed -> copy.close());
        });
  }

  /** Part of a stored file's name, so it must not change between releases. */
  private static String identify(RedisEndpoint endpoint, RedisUrl url) {
    if (url.mode() != Mode.STANDALONE) {
      return url.hosts().stream().map(Origin::authority).sorted().collect(joining(","))
          + "/"
          + url.master()
          + url.database();
    }
    URI plain = URI.create(endpoint.url());
    return (plain.getHost() == null
            ? url.hosts().get(0).authority()
            : plain.getHost() + ":" + plain.getPort())
        + plain.getPath();
  }

  /** Whether a gateway with this data folder has ever kept the namespace's state in Redis. */
  public static boolean hasUsed(Path data, String namespace) {
    String[] copies =
        data.resolve("state")
            .toFile()
            .list((folder, name) -> name.startsWith(namespace + COPY_INFIX));
    return copies != null && copies.length > 0;
  }

  private Future<byte[]> secret(String name, byte[] candidate) {
    return offer(name, HexFormat.of().formatHex(candidate))
        .compose(offered -> redis.send(Request.cmd(Command.GET).arg(redis.keys.secret(name))))
        .map(
            stored -> {
              if (stored == null) {
                throw new StoreUnavailableException("Redis lost its data just now");
              }
              secrets.put(name, stored.toString());
              return HexFormat.of().parseHex(stored.toString());
            });
  }

  /** Otherwise a replica that starts later would make new ones, and reject this one's sessions. */
  private Future<?> restoreSecrets() {
    return Future.all(
        secrets.entrySet().stream()
            .map(secret -> offer(secret.getKey(), secret.getValue()))
            .toList());
  }

  private Future<Response> offer(String name, String hex) {
    return redis.send(Request.cmd(Command.SET).arg(redis.keys.secret(name)).arg(hex).arg("NX"));
  }

  private void warnOfCluster(Greeting hello) {
    if (hello.mode() == Mode.CLUSTER) {
      LOG.warn(
          "a failover of Redis would not be followed: "
              + Greeting.wrongMode(Mode.CLUSTER, redis.url));
    }
  }

  private static void warnOfEviction(Response info) {
    List<String> lines = info.toString().lines().toList();
    if (!lines.contains("maxmemory:0")
        && lines.stream()
            .anyMatch(
                line -> line.startsWith("maxmemory_policy:") && !line.endsWith(":noeviction"))) {
      LOG.warn(
          "Redis may evict keys, which would reset limits: set its maxmemory-policy to noeviction");
    }
  }
}
