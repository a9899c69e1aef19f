package io.toolgate.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Certificates;
import io.toolgate.testing.RedisServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Two gateways with a data folder each, on one Redis behind TLS and a password. */
class SharedRedisIT extends TwoReplicasContract {
  private static final String PASSWORD = "redis-password-0123456789";

  private RedisServer redis;

  @Override
  String store() {
    Certificates pem = Certificates.loopback();
    int port = RedisServer.freePort();
    redis =
        RedisServer.start(
            "--requirepass",
            PASSWORD,
            "--tls-port",
            "" + port,
            "--tls-cert-file",
            "" + pem.certificate(),
            "--tls-key-file",
            "" + pem.key(),
            "--tls-auth-clients",
            "no");
    return "redis: rediss://:%s@localhost:%d\nredis_ca: %s\nredis_timeout: 30s"
        .formatted(PASSWORD, port, pem.ca());
  }

  @AfterAll
  void stopRedis() {
    if (redis != null) {
      redis.close();
    }
  }

  @Test
  void aShortSessionLimitIsSharedToo() {
    Agent here = Cluster.agent(first, "h").initialize();
    Agent there = here.to(second.mcp("shop"));
    assertThat(Stream.of(here, there, here, there).map(agent -> agent.call("burst").outcome()))
        .containsExactly("allowed", "allowed", "limited", "limited");
    assertThat(Cluster.agent(second, "h").initialize().call("burst").outcome())
        .isEqualTo("allowed");
    assertThat(first.stderr() + first.metrics()).doesNotContain(PASSWORD);
  }
}
