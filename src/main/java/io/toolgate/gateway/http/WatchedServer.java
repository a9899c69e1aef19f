package io.toolgate.gateway.http;

import io.netty.channel.Channel;
import io.netty.handler.traffic.GlobalTrafficShapingHandler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.impl.HttpServerImpl;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.net.impl.SslChannelProvider;
import java.util.function.BiConsumer;

/**
 * A server whose connections are timed from the moment they are accepted. Vert.x's own connection
 * handler hears of one only when its first headers are whole, which a slow sender never lets
 * happen.
 */
final class WatchedServer extends HttpServerImpl {
  private final IdleConnections connections;

  WatchedServer(Vertx vertx, HttpServerOptions options, IdleConnections connections) {
    super((VertxInternal) vertx, options);
    this.connections = connections;
  }

  @Override
  protected BiConsumer<Channel, SslChannelProvider> childHandler(
      ContextInternal context, SocketAddress address, GlobalTrafficShapingHandler shaping) {
    BiConsumer<Channel, SslChannelProvider> serve = super.childHandler(context, address, shaping);
    return (channel, tls) -> {
      connections.track(channel);
      serve.accept(channel, tls);
      channel.pipeline().addLast(new DeclineUpgrade());
    };
  }
}
