package io.toolgate.gateway.http;

import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Closes one event loop's connections that have had no request for a while. Unlike a socket's idle
 * timeout, it is not put off by headers that trickle in.
 */
final class IdleConnections {
  /** How busy one connection is. */
  static final class Use {
    private int requests;
    private long idleSince = System.nanoTime();

    void end() {
      if (--requests == 0) {
        idleSince = System.nanoTime();
      }
    }
  }

  private final Map<HttpConnection, Use> connections = new HashMap<>();

  Use track(HttpConnection connection) {
    Use use = connections.get(connection);
    if (use == null) {
      use = new Use();
      connections.put(connection, use);
      connection.closeHandler(closed -> connections.remove(connection));
    }
    return use;
  }

  Use begin(HttpConnection connection) {
    Use use = track(connection);
    use.requests++;
    return use;
  }

  void closeIdleFor(Duration idle) {
    long now = System.nanoTime();
    connections.entrySet().stream()
        .filter(
            entry ->
                entry.getValue().requests == 0
                    && now - entry.getValue().idleSince >= idle.toNanos())
        .map(Map.Entry::getKey)
        .toList()
        .forEach(HttpConnection::close);
  }
}
