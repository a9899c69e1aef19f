package io.toolgate.gateway.server;

import io.toolgate.json.JsonValue;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's own view of a server's tools under one set of credentials, so that categories and
 * pins also hold for an agent that calls without listing.
 */
public final class ToolView {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int MAX_TOOLS = 50_000;

  private final Supplier<Future<List<JsonValue>>> lister;
  private final Map<String, JsonValue> byName = new ConcurrentHashMap<>();
  private @Nullable Future<List<JsonValue>> listing;
  private long listedAt;

  ToolView(Supplier<Future<List<JsonValue>>> lister) {
    this.lister = lister;
  }

  /**
   * All tools, at most ten seconds old. Callers share one listing, which completes on any thread.
   */
  public synchronized Future<List<JsonValue>> tools() {
    long age = System.nanoTime() - listedAt;
    if (listing == null
        || (listing.isComplete() && age > (listing.succeeded() ? FRESH_NANOS : RETRY_NANOS))) {
      Promise<List<JsonValue>> next = Promise.promise();
      listing = next.future();
      lister.get().onComplete(result -> listed(result, next));
      return next.future();
    }
    return listing;
  }

  private void listed(AsyncResult<List<JsonValue>> result, Promise<List<JsonValue>> promise) {
    synchronized (this) {
      listedAt = System.nanoTime();
      if (result.succeeded()) {
        Set<String> names = new HashSet<>();
        result.result().forEach(tool -> names.add(observe(tool)));
        byName.keySet().retainAll(names);
      }
    }
    promise.handle(result);
  }

  public @Nullable JsonValue definition(String tool) {
    return byName.get(tool);
  }

  /** Takes in a definition that the server gave, to an agent or to us, and returns its name. */
  public String observe(JsonValue tool) {
    String name = Objects.requireNonNullElse(tool.text("name"), "");
    if (!tool.equals(byName.get(name)) && (byName.size() < MAX_TOOLS || byName.containsKey(name))) {
      byName.put(name, tool.detached());
    }
    return name;
  }

  /** The server said that its tools changed. */
  public synchronized void invalidate() {
    listing = null;
  }
}
