package io.toolgate.store.redis;

import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.redis.client.ProtocolVersion;
import io.vertx.redis.client.RedisOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where Redis is, and how long to wait for it.
 *
 * @param url validated by {@code StoreSettings}
 * @param ca PEM certificates to trust in place of the system's
 */
public record RedisEndpoint(String url, @Nullable Path ca, Duration deadline) {

  /** The most commands that may await their replies on one connection. */
  private static final int MAX_PIPELINED = 16_384;

  RedisOptions options() {
    NetClientOptions net =
        new NetClientOptions()
            .setTcpNoDelay(true)
            .setTcpKeepAlive(true)
            .setHostnameVerificationAlgorithm("HTTPS");
    if (ca != null) {
      net.setTrustOptions(new PemTrustOptions().addCertPath(ca.toAbsolutePath().toString()));
    }
    return new RedisOptions()
        // The client would read a plus in a password as a space.
        .setConnectionString(url.replace("+", "%2B"))
        .setNetClientOptions(net)
        .setPreferredProtocolVersion(ProtocolVersion.RESP2)
        .setMaxPoolSize(1)
        .setPoolCleanerInterval(-1)
        .setMaxWaitingHandlers(MAX_PIPELINED);
  }

  /** Without the URL, which may hold a password. */
  @Override
  public String toString() {
    return "Redis at " + URI.create(url).getHost();
  }
}
