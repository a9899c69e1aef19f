package io.toolgate.upstream.http;

import io.toolgate.upstream.Origin;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.impl.CloseFuture;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.PemTrustOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A server's connections, pooled per event loop so that a call never changes thread. */
final class ConnectionPools {
  /** Node and uvicorn close an idle connection after 5 s; a call that races that is lost. */
  static final int KEEP_ALIVE_SECONDS = 3;

  private static final int CLEANER_PERIOD_MILLIS = 250;
  private static final int MAX_WAITING = 1024;

  private final Vertx vertx;
  private final Origin origin;
  private final @Nullable Path ca;
  private final int maxConnections;
  private final Map<Executor, HttpClient> clients = new ConcurrentHashMap<>();
  private final CloseFuture closing = new CloseFuture();

  /** Allows {@code maxConnections} on each event loop. */
  ConnectionPools(Vertx vertx, Origin origin, @Nullable Path ca, int maxConnections) {
    this.vertx = vertx;
    this.origin = origin;
    this.ca = ca;
    this.maxConnections = maxConnections;
  }

  HttpClient on(ContextInternal context) {
    HttpClient client = clients.get(context.nettyEventLoop());
    return client != null
        ? client
        : clients.computeIfAbsent(context.nettyEventLoop(), loop -> newClient());
  }

  Future<Void> close() {
    return closing.close();
  }

  private HttpClient newClient() {
    HttpClientOptions options =
        new HttpClientOptions()
            .setSsl(origin.tls())
            .setForceSni(origin.tls() && isName(origin.host()))
            .setConnectTimeout(HttpUpstream.CONNECT_TIMEOUT_MILLIS)
            .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
            .setTcpKeepAlive(true)
            .setMaxChunkSize(64 * 1024)
            .setMaxHeaderSize(32 * 1024);
    if (ca != null) {
      options.setTrustOptions(new PemTrustOptions().addCertPath(ca.toAbsolutePath().toString()));
    }
    PoolOptions pool =
        new PoolOptions()
            .setHttp1MaxSize(maxConnections)
            .setMaxWaitQueueSize(MAX_WAITING)
            .setCleanerPeriod(CLEANER_PERIOD_MILLIS);
    // The public factory would close the client with whichever verticle happened to use it first.
    return ((VertxInternal) vertx).createHttpPoolClient(options, pool, closing);
  }

  private static boolean isName(String host) {
    return !host.startsWith("[")
        && !host.contains("_")
        && host.chars().anyMatch(Character::isLetter);
  }
}
