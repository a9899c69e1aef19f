package io.toolgate.gateway.call;

import io.toolgate.gateway.agent.AgentReply;
import io.toolgate.gateway.agent.AgentRequest;
import io.toolgate.json.JsonValue;
import io.toolgate.mcp.Message;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every call whose reply is not over. One sweep serves all deadlines and heartbeats, which costs
 * less than timers for each call.
 */
public final class OpenCalls {
  private static final long SWEEP_MILLIS = 100;

  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private final Map<String, Call> byId = new ConcurrentHashMap<>();
  private final Vertx vertx;
  private final Supplier<Duration> heartbeat;
  private final long sweeper;

  public OpenCalls(Vertx vertx, Supplier<Duration> heartbeat) {
    this.vertx = vertx;
    this.heartbeat = heartbeat;
    this.sweeper = vertx.setPeriodic(SWEEP_MILLIS, tick -> sweep());
  }

  public Call open(AgentRequest request, AgentReply reply) {
    var call = new Call(request, reply, this);
    calls.add(call);
    return call;
  }

  void close(Call call) {
    calls.remove(call);
  }

  void releaseId(Call call) {
    if (call.idKey != null) {
      byId.remove(call.idKey, call);
      call.idKey = null;
    }
  }

  boolean claimId(Call call) {
    String key = key(call, Objects.requireNonNull(call.requestId()));
    Call holder = byId.putIfAbsent(key, call);
    call.idKey = key;
    return holder == null || holder.equals(call);
  }

  /** The call that has claimed {@code id} in the session of {@code sibling}. */
  public @Nullable Call find(Call sibling, JsonValue id) {
    return byId.get(key(sibling, id));
  }

  private static String key(Call call, JsonValue id) {
    String session = call.sessionName();
    return (session == null ? call.route().owner().toString() : session) + " " + Message.idKey(id);
  }

  public int size() {
    return calls.size();
  }

  /** Runs the action for each call, on that call's context. */
  public void forEach(Consumer<Call> action) {
    forEach(call -> true, action);
  }

  /**
   * The same, for calls that pass a test. The test runs on this thread, and may see stale fields.
   */
  public void forEach(Predicate<Call> test, Consumer<Call> action) {
    for (Call call : calls) {
      if (test.test(call)) {
        call.context().runOnContext(ignored -> action.accept(call));
      }
    }
  }

  public boolean anyMatch(Predicate<Call> test) {
    return calls.stream().anyMatch(test);
  }

  public void stopSweeping() {
    vertx.cancelTimer(sweeper);
  }

  private void sweep() {
    long now = System.nanoTime();
    Instant wallTime = Instant.now();
    forEach(call -> call.outlivesToken(wallTime), call -> call.interrupt(Interruption.CLOSING));
    long heartbeatNanos = heartbeat.get().toNanos();
    forEach(call -> call.isDue(now, heartbeatNanos), call -> call.attendTo(now, heartbeatNanos));
  }
}
