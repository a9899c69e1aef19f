package io.toolgate.upstream.http;

import io.toolgate.net.Dialer;
import io.toolgate.vertx.Contexts;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.http.ConnectionPoolTooBusyException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The connections that one event loop has to one server. Confined to that loop. */
final class ConnectionPool {
  private static final long SWEEP_MILLIS = 250;

  final IdleLimit limit;
  private final Context loop;
  private final Dialer dialer;
  private final int maxConnections;

  /** The latest is used first, so that those of a past burst grow old. */
  private final Deque<Connection> idle = new ArrayDeque<>();

  /** Too old to trust with a call. It is kept open to see how long the server bears that. */
  private @Nullable Connection watched;

  private int connections;
  private boolean sweeping;

  ConnectionPool(Context loop, Dialer dialer, IdleLimit limit, int maxConnections) {
    this.loop = loop;
    this.dialer = dialer;
    this.limit = limit;
    this.maxConnections = maxConnections;
  }

  @Nullable Connection takeIdle() {
    for (Connection next = idle.pollLast(); next != null; next = idle.pollLast()) {
      if (isFresh(next)) {
        return next;
      }
      retire(next);
    }
    return null;
  }

  Future<Connection> connect() {
    if (connections >= maxConnections) {
      return Future.failedFuture(
          new ConnectionPoolTooBusyException(maxConnections + " connections are in use"));
    }
    connections++;
    return dialer
        .dial(loop)
        .onFailure(failure -> connections--)
        .map(socket -> Connection.over(socket, this));
  }

  void release(Connection connection) {
    idle.addLast(connection);
    sweepSoon();
  }

  void closed() {
    connections--;
  }

  private void sweepSoon() {
    if (!sweeping
        && (!idle.isEmpty() || watched != null)
        && !Contexts.eventLoop(loop).isShuttingDown()) {
      sweeping = true;
      Contexts.schedule(Contexts.eventLoop(loop), SWEEP_MILLIS, this::sweep);
    }
  }

  private void sweep() {
    sweeping = false;
    if (watched != null
        && !(watched.isOpen() && limit.survived(watched.idleNanos(), System.nanoTime()))) {
      watched.close();
      watched = null;
    }
    while (!idle.isEmpty() && !isFresh(idle.getFirst())) {
      retire(idle.removeFirst());
    }
    sweepSoon();
  }

  private void retire(Connection connection) {
    if (watched == null && connection.isOpen() && connection.isTimed() && limit.mayGrow()) {
      watched = connection;
      sweepSoon();
    } else {
      connection.close();
    }
  }

  private boolean isFresh(Connection connection) {
    return connection.isOpen() && limit.allows(connection.idleNanos());
  }
}
