package io.toolgate.gateway.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.toolgate.config.Settings;
import io.toolgate.memory.Pool;
import io.toolgate.vertx.Contexts;
import io.toolgate.vertx.NettyParts;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One event loop's connections that have no request. They are closed after a while, which unlike a
 * socket's idle timeout is not put off by headers that trickle in. When their memory runs short the
 * oldest go first, and strangers' before any that was served, so a flood keeps no newcomer out. If
 * all are too new to have been heard, further ones wait in the kernel's queue.
 */
final class IdleConnections {
  private static final int PLAIN_BYTES = 3 * 1024;
  private static final int TLS_BYTES = 12 * 1024;
  private static final int HTTP2_BYTES = 8 * 1024;

  /** A stream whose small reply the agent does not let through. */
  private static final int HTTP2_STREAM_BYTES = 2 * 1024;

  /** Bytes past the largest head are not kept. */
  private static final int MOST_KEPT_BYTES = 32 * 1024;

  /** Counted in turns of the loop as well as in time, since a busy loop hears nobody. */
  private static final long TURN_MILLIS = 10;

  private static final int TURNS_TO_BEGIN = 3;
  private static final int TURNS_TO_FINISH = 20;
  private static final long HEARD_BY_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** More than a TLS handshake's first message. */
  private static final int FIRST_WORDS_BYTES = 4 * 1024;

  private final Set<Entry> strangers = new LinkedHashSet<>();
  private final Set<Entry> served = new LinkedHashSet<>();
  private final Pool pool;
  private final Pool.Share share;
  private final int connectionBytes;
  private final long firstRequestNanos;
  private final long idleNanos;
  private long bytes;
  private long turn;
  private boolean pausing;

  /** On the loop's own thread. */
  IdleConnections(Settings settings, Pool pool) {
    this.pool = pool;
    this.share = pool.share(Thread.currentThread().getName());
    this.connectionBytes = settings.tls() == null ? PLAIN_BYTES : TLS_BYTES;
    this.idleNanos = settings.idleTimeout().toNanos();
    this.firstRequestNanos = Math.min(settings.requestReadTimeout().toNanos(), idleNanos);
  }

  /** How often {@link #closeIdle} is worth calling. */
  long sweepMillis() {
    return Math.max(50, Duration.ofNanos(firstRequestNanos).toMillis() / 4);
  }

  Entry track(Channel channel) {
    var entry = new Entry(channel);
    channel.pipeline().addFirst(entry);
    channel.closeFuture().addListener(closed -> entry.leave());
    entry.weigh();
    return entry;
  }

  Entry begin(HttpConnection connection) {
    Entry entry =
        Objects.requireNonNull(NettyParts.lastHandler(connection).pipeline().get(Entry.class));
    entry.connection = connection;
    entry.requests++;
    entry.leave();
    return entry;
  }

  void closeIdle() {
    long now = System.nanoTime();
    Stream.concat(strangers.stream(), served.stream())
        .filter(
            entry ->
                now - entry.idleSince >= (entry.connection == null ? firstRequestNanos : idleNanos))
        .toList()
        .forEach(Entry::close);
  }

  private void makeRoom(Entry latest) {
    while (!share.tryHold(bytes)) {
      Entry oldest = strangers.isEmpty() ? null : strangers.iterator().next();
      if (oldest != null && oldest.hasBeenHeard()) {
        oldest.evict();
      } else if (strangers.contains(latest) && latest.hasBeenHeard()) {
        latest.evict();
      } else if (served.size() > strangers.size()) {
        served.iterator().next().evict();
      } else {
        pauseAccepting(latest);
        return;
      }
    }
  }

  private void pauseAccepting(Entry latest) {
    ChannelConfig listener = latest.channel.parent().config();
    listener.setAutoRead(false);
    if (!pausing) {
      pausing = true;
      Runnable nextTurn =
          () -> {
            turn++;
            pausing = false;
            makeRoom(latest);
            listener.setAutoRead(!pausing);
          };
      Contexts.schedule(latest.channel.eventLoop(), TURN_MILLIS, nextTurn);
    }
  }

  /** How busy one connection is. */
  final class Entry extends ChannelInboundHandlerAdapter {
    private final Channel channel;

    /** Null until the first request's headers are whole. */
    private @Nullable HttpConnection connection;

    /** A request that was answered before its body had come, which is not kept. */
    private @Nullable HttpServerRequest discarded;

    private long firstTurn = turn;
    private Set<Entry> queue = strangers;
    private int requests;
    private int received;
    private int weight;
    private boolean closed;
    private long idleSince = System.nanoTime();

    private Entry(Channel channel) {
      this.channel = channel;
    }

    /** It could not be heard in the turns that it was kept waiting. Its timeout runs on. */
    void beginHearing() {
      firstTurn = turn;
    }

    /** A request's reply has left. */
    void end(HttpServerRequest request) {
      queue = request.response().getStatusCode() < 300 ? served : queue;
      discarded = request.isEnded() ? null : request;
      if (--requests == 0) {
        idleSince = System.nanoTime();
        received = 0;
        weigh();
      }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (message instanceof ByteBuf read && discarded == null) {
        received = Math.min(MOST_KEPT_BYTES, received + read.readableBytes());
      }
      context.fireChannelRead(message);
      discarded = discarded == null || discarded.isEnded() ? null : discarded;
      if (received > 0) {
        weigh();
      }
    }

    private void weigh() {
      if (requests > 0 || closed || !channel.isOpen()) {
        return;
      }
      var http2 = channel.pipeline().get(Http2ConnectionHandler.class);
      int streams = http2 == null ? 0 : http2.connection().numActiveStreams();
      // A head is in memory as bytes and as text.
      int now =
          connectionBytes
              + 2 * received
              + (http2 == null ? 0 : HTTP2_BYTES + streams * HTTP2_STREAM_BYTES);
      bytes += now - weight;
      weight = now;
      queue.add(this);
      makeRoom(this);
    }

    private boolean hasBeenHeard() {
      return turn - firstTurn >= (received == 0 ? TURNS_TO_BEGIN : TURNS_TO_FINISH)
          || received > FIRST_WORDS_BYTES
          || System.nanoTime() - idleSince > HEARD_BY_NANOS;
    }

    /** It is not idle, until it is next read from or its reply has left. */
    void leave() {
      if (queue.remove(this)) {
        bytes -= weight;
        weight = 0;
        share.tryHold(bytes);
      }
    }

    /** Says goodbye where the protocol can, but does not wait for the peer to hear it. */
    private void evict() {
      closed = true;
      pool.countRefusal();
      leave();
      close();
      // Past the handlers that would wait, but not past the one that has a flush pending.
      channel.pipeline().lastContext().close().addListener(done -> {});
      channel.pipeline().firstContext().close().addListener(done -> {});
    }

    private void close() {
      if (connection == null) {
        channel.close().addListener(done -> {});
      } else {
        connection.close();
      }
    }
  }
}
