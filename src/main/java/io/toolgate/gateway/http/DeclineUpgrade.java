package io.toolgate.gateway.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;

/**
 * Answers in HTTP/1.1 a client that offers {@code Upgrade: h2c}, as Java's does. When a proxy has
 * passed on only part of the offer, Vert.x sends a 400 that never ends; and its option against
 * upgrades would also turn away clients that begin in HTTP/2.
 */
final class DeclineUpgrade extends ChannelInboundHandlerAdapter {
  /** Vert.x adds it once the first bytes have shown HTTP/1, and it sees only the first request. */
  private static final String UPGRADER = "h2c";

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ChannelPipeline pipeline = context.pipeline();
    if (message instanceof HttpRequest request) {
      request.headers().remove(HttpHeaderNames.UPGRADE);
    } else if (pipeline.get(UPGRADER) != null) {
      // These are the first bytes. Their request can be read only behind the decoder.
      pipeline.addBefore(UPGRADER, null, new DeclineUpgrade());
    }
    pipeline.remove(this);
    context.fireChannelRead(message);
  }
}
