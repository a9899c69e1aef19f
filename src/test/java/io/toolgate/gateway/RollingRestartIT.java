package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.RedisServer;
import io.toolgate.testing.Toolgate;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two replicas are replaced in turn while agents call both within one session, and never retry. */
class RollingRestartIT {
  private static final int AGENTS = 4;
  private static final int CALLS_BETWEEN_STEPS = 40;

  @TempDir Path folder;
  private final List<Toolgate> started = new ArrayList<>();
  private final List<URI> endpoints = new CopyOnWriteArrayList<>();
  private final AtomicInteger sent = new AtomicInteger();
  private final Set<Integer> answered = ConcurrentHashMap.newKeySet();
  private final List<CompletableFuture<Void>> agents = new ArrayList<>();
  private volatile boolean stopped;

  @AfterEach
  void stopEverything() {
    stopped = true;
    started.forEach(Toolgate::close);
  }

  @Test
  void everyCallRunsOnceAndIsAnsweredAndAudited() {
    try (var redis = RedisServer.start();
        var server = RecordingServer.start().sessions().tools("work")) {
      server.onTool(
          "work", (request, reply) -> reply.text(request.params().at("/arguments/n").asText()));
      List<Toolgate> old = List.of(startReplica(redis, server), startReplica(redis, server));
      Agent session = old.get(0).agent().initialize();
      for (int i = 0; i < AGENTS; i++) {
        agents.add(
            CompletableFuture.runAsync(
                () -> keepCalling(session), task -> new Thread(task).start()));
      }

      for (Toolgate replica : old) {
        awaitTraffic();
        replica.terminate();
        // As in a Service, the replica gets calls until its failing readiness has been noticed.
        Agent readiness = Agent.at(replica.admin().resolve("/q/health/ready"));
        eventually().until(() -> readiness.send("GET", new byte[0]).status() == 503);
        endpoints.remove(replica.mcp());
        replica.awaitExit();
        startReplica(redis, server);
      }
      awaitTraffic();
      stopped = true;
      agents.forEach(agent -> join(agent));
      started.forEach(Toolgate::terminate);
      started.forEach(Toolgate::awaitExit);

      assertThat(answered).hasSize(sent.get());
      assertThat(
              server.calls().stream()
                  .map(call -> call.params().at("/arguments/n").asInt())
                  .sorted()
                  .toList())
          .isEqualTo(answered.stream().sorted().toList());
      assertThat(started).allMatch(replica -> auditedResults(replica).findAny().isPresent());
      assertThat(started.stream().flatMap(RollingRestartIT::auditedResults))
          .hasSize(sent.get())
          .containsOnly("ok");
    }
  }

  private Toolgate startReplica(RedisServer redis, RecordingServer server) {
    Path policy =
        Folders.write(
            folder.resolve(started.size() + ".yaml"),
            "{version: '1', default: deny, tools: {work: {rate_limit: 1000000/day}}}");
    Toolgate replica =
        Toolgate.command(
                "run", "--policy", policy, "--upstream", server.url(), "--redis", redis.url())
            .env("TOOLGATE_SHUTDOWN_DELAY", "3s")
            .env("TOOLGATE_REDIS_TIMEOUT", "30s")
            .serve();
    started.add(replica);
    endpoints.add(replica.mcp());
    return replica;
  }

  private void keepCalling(Agent session) {
    while (!stopped) {
      List<URI> ready = List.copyOf(endpoints);
      int n = sent.incrementAndGet();
      URI endpoint = ready.get(n % ready.size());
      assertThat(session.to(endpoint).call("work", "{\"n\":" + n + "}").text())
          .isEqualTo(String.valueOf(n));
      answered.add(n);
    }
  }

  private void awaitTraffic() {
    int enough = answered.size() + CALLS_BETWEEN_STEPS;
    eventually()
        .until(
            () -> answered.size() >= enough || agents.stream().anyMatch(CompletableFuture::isDone));
    agents.stream().filter(CompletableFuture::isDone).forEach(failed -> join(failed));
  }

  private static Stream<String> auditedResults(Toolgate replica) {
    return replica.audit().stream()
        .filter(record -> record.path("type").asText().equals("result"))
        .filter(record -> record.path("tool").asText().equals("work"))
        .map(record -> record.path("status").asText());
  }
}
