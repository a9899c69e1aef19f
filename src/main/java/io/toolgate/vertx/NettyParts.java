package io.toolgate.vertx;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaders;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.buffer.impl.BufferImpl;
import io.vertx.core.buffer.impl.VertxByteBufAllocator;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.impl.Http1xServerConnection;
import io.vertx.core.http.impl.headers.HeadersMultiMap;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.core.net.impl.NetSocketInternal;
import java.util.stream.Stream;

/** The Netty objects behind Vert.x's. */
public final class NettyParts {
  private NettyParts() {}

  /** Vert.x's own handler, which is the last of the pipeline. */
  public static ChannelHandlerContext lastHandler(NetSocket socket) {
    return ((NetSocketInternal) socket).channelHandlerContext();
  }

  public static ChannelHandlerContext lastHandler(HttpConnection connection) {
    return ((ConnectionBase) connection).channelHandlerContext();
  }

  public static boolean isHttp1(HttpConnection connection) {
    return connection instanceof Http1xServerConnection;
  }

  /** Stops or goes on reading an HTTP/1 socket. HTTP/2 has a window for each request instead. */
  public static void read(HttpConnection connection, boolean on) {
    if (connection instanceof Http1xServerConnection http1) {
      if (on) {
        http1.doResume();
      } else {
        http1.doPause();
      }
    }
  }

  /** What sockets have taken outside the heap, whether it is in use or kept for reuse. */
  public static long directBytes() {
    // Vert.x serves plain connections from Netty's allocator, and all others from its own.
    return Stream.of(PooledByteBufAllocator.DEFAULT, VertxByteBufAllocator.POOLED_ALLOCATOR)
        .distinct()
        .mapToLong(pool -> ((PooledByteBufAllocator) pool).metric().usedDirectMemory())
        .sum();
  }

  /** A buffer over these very bytes; the public factory copies them. */
  public static Buffer wrap(byte[] bytes) {
    return BufferImpl.buffer(Unpooled.wrappedBuffer(bytes));
  }

  /** The public way would turn each name into a string, and hash that anew. */
  public static MultiMap copyOf(MultiMap headers) {
    MultiMap copy = MultiMap.caseInsensitiveMultiMap();
    if (!(headers instanceof HttpHeaders netty)) {
      return copy.addAll(headers);
    }
    netty.iteratorCharSequence().forEachRemaining(one -> copy.add(one.getKey(), one.getValue()));
    return copy;
  }

  /** Empty headers that Netty can fill, and that are a {@link MultiMap} too. */
  public static HttpHeaders newHeaders() {
    return HeadersMultiMap.httpHeaders();
  }
}
