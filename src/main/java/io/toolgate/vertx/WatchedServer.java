package io.toolgate.vertx;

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
 * A server that reports a connection the moment it is accepted. Vert.x's own connection handler
 * hears of one only when its first headers are whole, which a slow sender never lets happen.
 */
public final class WatchedServer extends HttpServerImpl {
  private final BiConsumer<Channel, Runnable> whenAccepted;

  /** Tells of each channel, and of how to have Vert.x serve it from then on. */
  public WatchedServer(
      Vertx vertx, HttpServerOptions options, BiConsumer<Channel, Runnable> whenAccepted) {
    super((VertxInternal) vertx, options);
    this.whenAccepted = whenAccepted;
  }

  @Override
  protected BiConsumer<Channel, SslChannelProvider> childHandler(
      ContextInternal context, SocketAddress address, GlobalTrafficShapingHandler shaping) {
    BiConsumer<Channel, SslChannelProvider> serve = super.childHandler(context, address, shaping);
    return (channel, tls) -> whenAccepted.accept(channel, () -> serve.accept(channel, tls));
  }
}
