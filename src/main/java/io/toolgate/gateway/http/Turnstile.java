package io.toolgate.gateway.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.toolgate.fatal.Fatal;
import io.toolgate.memory.Pool;
import io.toolgate.vertx.Contexts;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.LongSupplier;

/**
 * Lets one event loop's new connections in, for a millisecond at each turn of the loop. A first
 * request costs far more than a later one, so a burst of them would hold up every call that is
 * under way, and every connection behind it. They wait in a line for each sender, and the lines
 * take turns.
 */
final class Turnstile {
  static final long TURN_NANOS = 1_000_000;

  /** On a loop that is slow to come round, a turn takes this part of that time, if it is more. */
  static final int PARTS_OF_A_ROUND = 8;

  private static final int SOCKET_BYTES = 2 * 1024;
  private static final String AUTHORIZATION = "authorization:";

  /**
   * Nobody has checked the credential yet. It only tells senders apart, as far as it is visible.
   */
  private record Sender(String address, int credential) {
    static Sender of(Channel channel, byte[] firstBytes) {
      return new Sender(
          channel.remoteAddress() instanceof InetSocketAddress peer ? peer.getHostString() : "",
          new String(firstBytes, ISO_8859_1)
              .lines()
              .filter(line -> line.regionMatches(true, 0, AUTHORIZATION, 0, AUTHORIZATION.length()))
              .findFirst()
              .hashCode());
    }
  }

  private final Map<Sender, Queue<Arrival>> lines = new LinkedHashMap<>();
  private final EventLoop loop;
  private final Pool.Share share;
  private final LongSupplier nanos;
  private long bytes;
  private boolean due;
  private long dueSince;

  Turnstile(EventLoop loop, Pool.Share share, LongSupplier nanos) {
    this.nanos = nanos;
    this.loop = loop;
    this.share = share;
  }

  /**
   * Holds the channel from its first bytes until its turn.
   *
   * @param whenHeard runs at the start of that wait
   * @param setUp adds the handlers that are to read those bytes
   */
  void guard(Channel channel, Runnable whenHeard, Runnable setUp) {
    channel.pipeline().addFirst(new Arrival(channel, whenHeard, setUp));
  }

  private void enqueue(Arrival arrival) {
    lines
        .computeIfAbsent(Sender.of(arrival.channel, arrival.firstBytes), any -> new ArrayDeque<>())
        .add(arrival);
    bytes += arrival.weight();
    // Without room to wait in, nobody is refused: the next go in at once.
    while (!share.tryHold(bytes)) {
      admitNext();
    }
    awaitTurn();
  }

  private void awaitTurn() {
    if (!due && !lines.isEmpty()) {
      due = true;
      dueSince = nanos.getAsLong();
      Contexts.schedule(loop, 0, this::turn);
    }
  }

  private void turn() {
    due = false;
    long began = nanos.getAsLong();
    long length = Math.max(TURN_NANOS, (began - dueSince) / PARTS_OF_A_ROUND);
    while (!lines.isEmpty() && nanos.getAsLong() - began < length) {
      admitNext();
    }
    share.tryHold(bytes);
    awaitTurn();
  }

  private void admitNext() {
    Sender sender = lines.keySet().iterator().next();
    Queue<Arrival> line = requireNonNull(lines.remove(sender));
    Arrival arrival = line.remove();
    if (!line.isEmpty()) {
      lines.put(sender, line);
    }
    bytes -= arrival.weight();
    arrival.admit();
  }

  private final class Arrival extends ChannelInboundHandlerAdapter {
    private final Channel channel;
    private final Runnable whenHeard;
    private final Runnable setUp;
    private byte[] firstBytes = {};

    Arrival(Channel channel, Runnable whenHeard, Runnable setUp) {
      this.channel = channel;
      this.whenHeard = whenHeard;
      this.setUp = setUp;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      var read = (ByteBuf) message;
      firstBytes = ByteBufUtil.getBytes(read);
      read.release();
      // With the JDK's sockets, no further read comes after this.
      channel.config().setAutoRead(false);
      whenHeard.run();
      enqueue(this);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      HttpListener.connectionFailed(failure);
      channel.close().addListener(closed -> {});
    }

    int weight() {
      return SOCKET_BYTES + firstBytes.length;
    }

    void admit() {
      if (!channel.isActive()) {
        return;
      }
      try {
        channel.pipeline().remove(this);
        setUp.run();
        channel.config().setAutoRead(true);
        channel
            .pipeline()
            .fireChannelRead(Unpooled.wrappedBuffer(firstBytes))
            .fireChannelReadComplete();
      } catch (RuntimeException bug) {
        Fatal.uncaught(bug);
        channel.close().addListener(closed -> {});
      }
    }
  }
}
