package io.toolgate.upstream.http;

import io.toolgate.upstream.Origin;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.impl.CloseFuture;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.net.impl.NetClientImpl;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens sockets to one server: its name is resolved, and with TLS its certificate is checked. */
final class Dialer {
  private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

  private final CloseFuture closing = new CloseFuture();
  private final NetClientImpl client;
  private final SocketAddress address;
  private final @Nullable String serverName;

  Dialer(Vertx vertx, Origin origin, @Nullable Path ca) {
    NetClientOptions options =
        new NetClientOptions()
            .setSsl(origin.tls())
            .setHostnameVerificationAlgorithm("HTTPS")
            .setConnectTimeout(CONNECT_TIMEOUT_MILLIS)
            .setTcpKeepAlive(true);
    if (ca != null) {
      options.setTrustOptions(new PemTrustOptions().addCertPath(ca.toAbsolutePath().toString()));
    }
    // The public factory would close the client with whichever verticle happened to make it.
    client = new NetClientImpl((VertxInternal) vertx, null, options, closing);
    closing.add(client);
    // Or one that nobody closed would be, by its finalizer, after the event loops have gone.
    ((VertxInternal) vertx).addCloseHook(closing);
    address =
        SocketAddress.inetSocketAddress(origin.port(), origin.host().replaceAll("[\\[\\]]", ""));
    serverName =
        origin.tls() && isName(origin.host()) ? origin.host().replaceAll("\\.$", "") : null;
  }

  Future<NetSocket> dial(ContextInternal loop) {
    try {
      return client.connect(loop, address, serverName);
    } catch (IllegalStateException closedMeanwhile) {
      return Future.failedFuture(closedMeanwhile);
    }
  }

  /** Closes every socket. */
  Future<Void> close() {
    return closing.close();
  }

  private static boolean isName(String host) {
    return !host.startsWith("[")
        && !host.contains("_")
        && host.chars().anyMatch(Character::isLetter);
  }
}
