package io.toolgate.gateway.server;

import static io.vertx.core.Future.succeededFuture;

import io.toolgate.fatal.Fatal;
import io.toolgate.gateway.session.Recent;
import io.toolgate.json.JsonValue;
import io.toolgate.vertx.Workers;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one server has offered each connection, so that a call is judged by the definition that its
 * own client was, or would be, shown. It learns from the lists that agents ask for, and lists on a
 * connection itself when that is not enough. Listings overtake each other, so each counts from when
 * it was asked for. Any thread may use it.
 */
public final class Offers {
  private static final int MAX_CONNECTIONS = 10_000;
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(10);

  /**
   * A server may serve nothing else while it lists, so refreshing takes a 200th of its time at
   * most.
   */
  private static final int REFRESH_SPACING = 200;

  /** Lists a connection's tools. The future may complete on any thread. */
  public interface Lister {
    Future<List<JsonValue>> list();
  }

  /** {@code whole} is false for some pages of a list. */
  private record Seen(String offer, boolean whole, long askedAt, long answeredAt) {}

  private static final class State {
    @Nullable Seen seen;
    @Nullable Future<Offer> listing;
    long listingAskedAt;
    long listingEndedAt;
  }

  private final Vertx vertx;
  private final GatewayClock clock;
  private final long maxBytes;
  private final Recent<ConnectionKey, State> states = new Recent<>(MAX_CONNECTIONS);

  /** By session: when the server last said that its tools had changed. */
  private final Recent<String, Long> changedAt = new Recent<>(MAX_CONNECTIONS);

  /** A connection whose offer has had to make room here is listed again. */
  private final Map<String, Offer> byKey = new LinkedHashMap<>(16, 0.75f, true);

  private long bytes;
  private String latest = "";
  private long latestAt;

  Offers(Vertx vertx, GatewayClock clock, long maxBytes) {
    this.vertx = vertx;
    this.clock = clock;
    this.maxBytes = maxBytes;
  }

  /**
   * What the connection is offered, as far as a call of this tool needs it. It waits for the server
   * only if the tool is unknown, or the server has announced a change.
   */
  public synchronized Future<Offer> forTool(ConnectionKey connection, String tool, Lister lister) {
    State state = state(connection);
    Seen seen = state.seen;
    Offer offer = seen == null ? null : byKey.get(seen.offer);
    if (seen != null && offer != null && !isOutdated(connection, seen.askedAt)) {
      long age = clock.nanos() - seen.answeredAt;
      if (!offer.definitions(tool).isEmpty() || (seen.whole && age < RETRY_NANOS)) {
        long spacing = Math.max(FRESH_NANOS, REFRESH_SPACING * (seen.answeredAt - seen.askedAt));
        if (age > spacing) {
          list(connection, state, lister, spacing);
        }
        return succeededFuture(offer);
      }
    }
    return list(connection, state, lister, RETRY_NANOS);
  }

  /** Takes in a list that an agent asked for. It reads the whole list, so not on an event loop. */
  public Offer observe(
      ConnectionKey connection, Iterable<JsonValue> tools, boolean whole, long askedAt) {
    Offer offer = whole ? ofWhole(tools) : Offer.of(tools, current(connection));
    return keep(connection, offer, whole, askedAt);
  }

  /** Most lists are the same as an earlier one, and need not be taken apart again. */
  private Offer ofWhole(Iterable<JsonValue> tools) {
    Offer known = withKey(Offer.keyOf(tools));
    return known != null ? known : Offer.of(tools, null);
  }

  private synchronized @Nullable Offer withKey(String key) {
    return byKey.get(key);
  }

  /** The server said, in this session or outside any, that its tools have changed. */
  public void changed(String session) {
    changedAt.put(session, clock.nanos());
  }

  /** The tools that an agent's connection was last offered. */
  synchronized Optional<List<JsonValue>> latest() {
    return Optional.ofNullable(byKey.get(latest)).map(Offer::all);
  }

  /** Differs whenever {@link #latest} does. */
  synchronized String latestKey() {
    return latest;
  }

  synchronized boolean hasOfferedSince(long nanos) {
    return !latest.isEmpty() && latestAt - nanos > 0;
  }

  /** Callers share a listing that is under way, and the failure of one that has just ended. */
  private Future<Offer> list(
      ConnectionKey connection, State state, Lister lister, long retryNanos) {
    Future<Offer> last = state.listing;
    if (last != null
        && !isOutdated(connection, state.listingAskedAt)
        && (!last.isComplete() || clock.nanos() - state.listingEndedAt < retryNanos)) {
      return last;
    }
    long askedAt = clock.nanos();
    Promise<Offer> next = Promise.promise();
    state.listing = next.future();
    state.listingAskedAt = askedAt;
    lister
        .list()
        .compose(
            tools ->
                Workers.run(
                    vertx.getOrCreateContext(), () -> observe(connection, tools, true, askedAt)))
        .onFailure(Fatal::ifError)
        .andThen(result -> ended(state, askedAt, result.succeeded()))
        .onComplete(next);
    return next.future();
  }

  private synchronized void ended(State state, long askedAt, boolean succeeded) {
    if (state.listingAskedAt == askedAt) {
      state.listingEndedAt = clock.nanos();
      // Kept here, an offer would escape the bound on memory.
      state.listing = succeeded ? null : state.listing;
    }
  }

  /** Returns what the connection is now known to be offered. */
  private synchronized Offer keep(
      ConnectionKey connection, Offer offer, boolean whole, long askedAt) {
    State state = state(connection);
    if (state.seen != null && askedAt < state.seen.askedAt) {
      return byKey.getOrDefault(state.seen.offer, offer);
    }
    state.seen = new Seen(offer.key(), whole, askedAt, clock.nanos());
    latest = offer.key();
    latestAt = clock.nanos();
    if (byKey.get(offer.key()) == null) {
      byKey.put(offer.key(), offer);
      bytes += offer.bytes();
    }
    for (Iterator<Offer> eldest = byKey.values().iterator();
        bytes > maxBytes && byKey.size() > 1; ) {
      bytes -= eldest.next().bytes();
      eldest.remove();
    }
    return offer;
  }

  /** What a further page may be added to. It starts afresh rather than grow past the bound. */
  private synchronized @Nullable Offer current(ConnectionKey connection) {
    Seen seen = state(connection).seen;
    Offer offer =
        seen == null || isOutdated(connection, seen.askedAt) ? null : byKey.get(seen.offer);
    return offer == null || offer.bytes() > maxBytes ? null : offer;
  }

  private boolean isOutdated(ConnectionKey connection, long askedAt) {
    Long changed = changedAt.get(connection.session());
    return changed != null && askedAt <= changed;
  }

  private State state(ConnectionKey connection) {
    State state = states.get(connection);
    if (state == null) {
      state = new State();
      states.put(connection, state);
    }
    return state;
  }
}
