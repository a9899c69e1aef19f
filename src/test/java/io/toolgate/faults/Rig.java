package io.toolgate.faults;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.toolgate.crypto.Digests;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Launch;
import io.toolgate.testing.RedisGroup;
import io.toolgate.testing.RedisServer;
import io.toolgate.testing.SharedGateway;
import io.toolgate.testing.Toolgate;
import io.toolgate.testing.WallClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** Two replicas, their Redis and their servers, all on loopback. */
final class Rig implements AutoCloseable {
  final RedisServer redis;
  final Upstream upstream;
  final StdioServer stdio;

  /** Is never killed, so that a leak has the whole run to show. */
  final Replica steady;

  /** Has the manifests' heap, and takes the faults whose memory could pass for a leak. */
  final Replica restarted;

  /** That of {@link #restarted}. */
  final WallClock clock;

  private final Path folder = Folders.temporary();
  private final Deque<Runnable> closers = new ArrayDeque<>();

  Rig(List<String> redisOptions) throws IOException {
    this(RedisServer.start(redisOptions.toArray(String[]::new)));
  }

  Rig(RedisGroup group) throws IOException {
    this(group.primary(), group.url());
  }

  private Rig(RedisServer redis) throws IOException {
    this(redis, redis.url());
  }

  private Rig(RedisServer redis, String redisUrl) throws IOException {
    this.redis = redis;
    closers.push(redis::close);
    closers.push(() -> Folders.delete(folder));
    try {
      upstream = new Upstream(folder);
      closers.push(upstream::close);
      stdio = new StdioServer(folder.resolve("stdio"));
      clock = new WallClock(folder.resolve("clock"));
      closers.push(clock::cleanUp);
      writePolicy(Rules.policy(1));
      Path config = Folders.write(folder.resolve("toolgate.yaml"), configuration(redisUrl));
      steady = start("steady", config, Launch::serve);
      restarted = start("restarted", config, launch -> clock.serve(launch.maxHeap("96m")));
    } catch (IOException | RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  List<Replica> replicas() {
    return List.of(steady, restarted);
  }

  Path operatorData() {
    return folder.resolve("operator");
  }

  void writePolicy(String text) throws IOException {
    Files.move(Folders.write(folder.resolve("policy.new"), text), policyFile(), ATOMIC_MOVE);
  }

  Path policyFile() {
    return folder.resolve("policy.yaml");
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  private Replica start(String name, Path config, Function<Launch, Toolgate> serve)
      throws IOException {
    Replica replica = new Replica(name, config, Disk.at(folder.resolve(name)), serve);
    closers.push(replica::close);
    replica.start();
    return replica;
  }

  private String configuration(String redisUrl) {
    StringBuilder yaml =
        new StringBuilder(
            """
            redis: %s
            audit: {arguments: values, max_file_size: 1MiB}
            approvals: {wait: 500ms, max_pending: 5000}
            servers:
              %s: {url: "%s", transport: streamable, policy: policy.yaml}
              %s
            identities:
            """
                .formatted(redisUrl, Upstream.NAME, upstream.url(), stdio.yaml()));
    Rules.IDENTITIES.forEach(name -> yaml.append(identity(name, Upstream.NAME)));
    return yaml.append(identity(MemoryPressure.HOARDER, Upstream.NAME))
        .append(identity(MemoryPressure.READER, Upstream.NAME))
        .append(identity(FullPipe.IDENTITY, StdioServer.NAME))
        .toString();
  }

  private static String identity(String name, String server) {
    return "  %s: {token_sha256: \"%s\", grants: [%s]}\n"
        .formatted(name, Digests.sha256Hex(SharedGateway.token(name)), server);
  }
}
