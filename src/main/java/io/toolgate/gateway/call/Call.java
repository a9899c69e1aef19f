package io.toolgate.gateway.call;

import io.toolgate.crypto.Sealer;
import io.toolgate.gateway.agent.AgentReply;
import io.toolgate.gateway.agent.AgentRequest;
import io.toolgate.gateway.agent.ByteBudget;
import io.toolgate.gateway.server.Deployment;
import io.toolgate.gateway.server.Link;
import io.toolgate.gateway.session.Session;
import io.toolgate.identity.Grant;
import io.toolgate.json.JsonValue;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.Methods;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One request, from its headers to the end of its reply. It belongs to the context that took it.
 */
public final class Call {
  private static final long NEVER = Long.MAX_VALUE;

  private final AgentRequest request;
  private final Responder responder;
  private final Context context;
  private final OpenCalls openCalls;
  private final Judgement judgement = new Judgement();
  private final MultiMap upstreamHeaders = MultiMap.caseInsensitiveMultiMap();
  private final long createdNanos = System.nanoTime();
  private @Nullable Route route;
  private @Nullable Message message;
  private @Nullable Message outgoing;
  private @Nullable Session session;
  private @Nullable String sessionName;
  private @Nullable Sealer sessionSealer;
  private Consumer<Interruption> whenInterrupted = this::stopWaiting;
  private long workingSince = createdNanos;
  private volatile long deadline = NEVER;
  private volatile boolean beating;
  private boolean late;
  private @Nullable Runnable endHold;
  private Seats.@Nullable Seat seat;
  @Nullable String idKey;
  private @Nullable String toolsChangedNotice;

  Call(AgentRequest request, AgentReply reply, OpenCalls openCalls) {
    this.request = request;
    this.openCalls = openCalls;
    this.context = Objects.requireNonNull(Vertx.currentContext());
    this.responder = new Responder(reply, request.headers(), this::makeWay, this::close);
    reply.whenGone(
        () -> {
          responder.over();
          whenInterrupted.accept(Interruption.AGENT_LEFT);
        });
  }

  /** An agent that has its answer may use the id and the seat again at once, on another loop. */
  private void makeWay() {
    seat(null);
    openCalls.releaseId(this);
  }

  private void close() {
    makeWay();
    openCalls.close(this);
  }

  /** Gives up the seat that this call had. A call that is over keeps none. */
  void seat(Seats.@Nullable Seat next) {
    if (seat != null) {
      seat.release();
    }
    seat = next;
    if (next != null && responder.isOver()) {
      seat(null);
    }
  }

  public AgentRequest request() {
    return request;
  }

  public Responder responder() {
    return responder;
  }

  public Context context() {
    return context;
  }

  public Judgement judgement() {
    return judgement;
  }

  /** Headers for the server that stages have vetted. */
  public MultiMap upstreamHeaders() {
    return upstreamHeaders;
  }

  /** The request came after the gateway had begun to stop. */
  public void markLate() {
    late = true;
  }

  public boolean isLate() {
    return late;
  }

  /** Null until the caller is known. */
  public @Nullable Route routeIfKnown() {
    return route;
  }

  public Route route() {
    return Objects.requireNonNull(route);
  }

  /** The grant that serves this call. */
  public Grant grant() {
    Route.Ruling ruling = judgement.ruling();
    return ruling == null ? route().grants().get(0) : ruling.grant();
  }

  public void route(Route route) {
    this.route = route;
    responder.countStreamsIn(route.server().meters());
  }

  /** Null for a GET or DELETE, and until the body is read. */
  public @Nullable Message messageIfAny() {
    return message;
  }

  public Message message() {
    return Objects.requireNonNull(message);
  }

  public void message(Message message) {
    this.message = message;
    this.outgoing = message;
  }

  /** The id that an answer must carry, if one is due. */
  public @Nullable JsonValue requestId() {
    return message != null && message.isRequest() ? message.id() : null;
  }

  /** What the server is to get: the agent's own bytes, unless a stage had to edit them. */
  public @Nullable Message outgoing() {
    return outgoing;
  }

  public void editOutgoing(UnaryOperator<JsonValue> edit) {
    outgoing = Message.of(edit.apply(Objects.requireNonNull(outgoing).json()));
  }

  public @Nullable Session session() {
    return session;
  }

  /** The name of the issued or chosen session, if there is either. */
  public @Nullable String sessionName() {
    return sessionName;
  }

  public void session(@Nullable Session session, String name) {
    this.session = session;
    this.sessionName = name;
  }

  /** Set for a handshake, whose reply gets a new session id. */
  public @Nullable Sealer sessionSealer() {
    return sessionSealer;
  }

  public void sessionSealer(Sealer sealer) {
    this.sessionSealer = sealer;
  }

  /** Whether this is a stream that stays open for as long as the agent likes. */
  public boolean isStandingStream() {
    return message == null ? request.method().equals(HttpMethod.GET) : message.is(Methods.LISTEN);
  }

  /** Marks this stream as one on which to say, with this message, that the tools have changed. */
  public void toolsChangedNotice(String notification) {
    toolsChangedNotice = notification;
  }

  /** Restarts the clock of the gateway's own time, after a wait for the agent or for a person. */
  public void startWorking() {
    workingSince = System.nanoTime();
  }

  public long nanosWorked() {
    return System.nanoTime() - workingSince;
  }

  /** Null takes the deadline away. */
  public void deadlineIn(@Nullable Duration timeout) {
    deadline = timeout == null ? NEVER : System.nanoTime() - createdNanos + timeout.toNanos();
  }

  /** From now on silence is filled, which commits the reply to status 200. */
  public void startHeartbeats() {
    beating = true;
  }

  /** A standing stream lasts no longer than the access token that opened it. */
  boolean outlivesToken(Instant now) {
    Route known = route;
    return known != null && isStandingStream() && known.caller().hasExpired(now);
  }

  boolean isDue(long now, long heartbeatNanos) {
    return now - createdNanos >= deadline
        || (beating && now - responder.lastWriteNanos() >= heartbeatNanos);
  }

  void attendTo(long now, long heartbeatNanos) {
    if (now - createdNanos >= deadline) {
      deadline = NEVER;
      interrupt(Interruption.DEADLINE);
    } else if (isDue(now, heartbeatNanos)) {
      responder.heartbeat();
    }
  }

  /** How long the server may take. */
  public Duration timeout() {
    return route()
        .server()
        .config()
        .timeoutFor(message != null && message.is(Methods.TOOLS_CALL) ? message.subject() : null);
  }

  /** Marks the call as waiting for a person, with what ends the wait; null when it is over. */
  public void whileHeld(@Nullable Runnable endHold) {
    this.endHold = endHold;
    if (endHold != null) {
      // Outside a session an id need not be unique, but it is all that a cancellation names.
      claimId();
    }
  }

  public boolean isHeld() {
    return endHold != null;
  }

  /** Hands interruptions to whoever has sent the call upstream, and must now answer the agent. */
  public void whenInterrupted(Consumer<Interruption> action) {
    whenInterrupted = action;
  }

  public void interrupt(Interruption cause) {
    if (!responder.isOver()) {
      whenInterrupted.accept(cause);
    }
  }

  private void stopWaiting(Interruption cause) {
    cause.answer(this);
    if (endHold != null) {
      endHold.run();
    }
  }

  /** Reacts to a reload. A standing stream moves to the new rules; other calls keep their own. */
  public void follow(Deployment current) {
    Route before = route;
    Route after = before == null ? null : before.under(current);
    if (before == null || before.isUnder(current)) {
      return;
    } else if (after == null) {
      interrupt(Interruption.REVOKED);
    } else if (isStandingStream()) {
      if (toolsChangedNotice != null && !after.listsLike(before)) {
        responder.announce(toolsChangedNotice);
      }
      if (uses(after.server().link())) {
        route = after;
      } else {
        interrupt(Interruption.CLOSING);
      }
    }
  }

  public boolean uses(Link link) {
    Route known = route;
    return known != null && known.server().link().equals(link);
  }

  /** Lets {@code notifications/cancelled} find this call; false if its id is already in flight. */
  public boolean claimId() {
    return responder.isOver() || openCalls.claimId(this);
  }

  /** Works in place on small input, and on a worker thread when it could hold up the event loop. */
  public <T> Future<T> compute(int inputBytes, Callable<T> work) {
    if (inputBytes > ByteBudget.FREE_BYTES) {
      return context.executeBlocking(work, false);
    }
    try {
      return Future.succeededFuture(work.call());
    } catch (Exception e) {
      return Future.failedFuture(e);
    }
  }

  /** Brings a future that other calls share back to this call's context. */
  public <T> Future<T> adopt(Future<T> shared) {
    if (shared.isComplete()) {
      return shared;
    }
    Promise<T> own = Promise.promise();
    shared.onComplete(result -> context.runOnContext(ignored -> own.handle(result)));
    return own.future();
  }
}
