package io.toolgate.store.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.netty.channel.EventLoop;
import io.smallrye.faulttolerance.api.TypedGuard;
import io.toolgate.fatal.Fatal;
import io.toolgate.limit.NewerFormatException;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.net.Origin;
import io.toolgate.store.backend.StoreHealth;
import io.toolgate.store.redis.RedisUrl.Mode;
import io.toolgate.text.Durations;
import io.toolgate.vertx.Contexts;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import jakarta.enterprise.util.TypeLiteral;
import java.io.IOException;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.eclipse.microprofile.faulttolerance.exceptions.CircuitBreakerOpenException;
import org.eclipse.microprofile.faulttolerance.exceptions.FaultToleranceException;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands to Redis under a deadline and a circuit breaker, each event loop on its own
 * connection. Nothing is sent twice, since a command without a reply may still have run. The one
 * exception is a script that has done nothing: Redis does not know it, it asks for more keys, or a
 * step of Redis's clock made it seem late.
 */
final class RedisSession {
  private static final int BREAKER_VOLUME = 4;
  private static final double BREAKER_FAILURE_RATIO = 0.75;
  private static final long BREAKER_DELAY_MILLIS = 500;
  private static final String FORMAT_ERROR = "TOOLGATEFORMAT ";

  final RedisKeys keys;
  final RedisUrl url;
  private final Vertx vertx;
  private final RedisEndpoint endpoint;
  private final RedisClock time;
  private final StoreHealth health;
  private final TypedGuard<Future<Response>> guard;
  private final Map<EventLoop, RedisLink> links = new ConcurrentHashMap<>();

  /** Null if the URL names the server itself. */
  private final @Nullable PrimaryFinder finder;

  /** The event loop for callers that are on none. */
  private final EventLoop spareLoop;

  /** What the breaker opened on, for the operator. */
  private volatile @Nullable Throwable lastCause;

  private volatile boolean closed;

  /** With a {@code time}, scripts use it in place of Redis's clock. */
  RedisSession(
      Vertx vertx,
      RedisEndpoint endpoint,
      RedisKeys keys,
      @Nullable InstantSource time,
      StoreHealth health) {
    this.vertx = vertx;
    this.endpoint = endpoint;
    this.url = RedisUrl.parse(endpoint.url());
    this.keys = keys;
    this.time = new RedisClock(time);
    this.health = health;
    this.spareLoop = Contexts.eventLoop(Contexts.create(vertx));
    this.guard =
        TypedGuard.create(new TypeLiteral<Future<Response>>() {})
            .withDescription("redis")
            .withTimeout()
            .duration(endpoint.deadline().toMillis(), ChronoUnit.MILLIS)
            .done()
            .withCircuitBreaker()
            .requestVolumeThreshold(BREAKER_VOLUME)
            .failureRatio(BREAKER_FAILURE_RATIO)
            .delay(BREAKER_DELAY_MILLIS, ChronoUnit.MILLIS)
            // An error reply comes quickly, and a Redis that is out of memory can still be read.
            .when(failure -> !(failure instanceof Response))
            .done()
            .build();
    this.finder =
        url.mode() == Mode.STANDALONE
            ? null
            : new PrimaryFinder(
                vertx, endpoint, url, keys.meta(), health.primarySearch(), this::follow);
    if (finder != null) {
      finder.start();
    }
  }

  /** The link of the caller's event loop. */
  RedisLink link() {
    Context caller = Vertx.currentContext();
    EventLoop loop = caller == null ? spareLoop : Contexts.eventLoop(caller);
    RedisLink link = links.get(loop);
    // A context of its own, so that the connection does not end with the first caller's verticle.
    return link != null
        ? link
        : links.computeIfAbsent(
            loop,
            absent ->
                new RedisLink(Contexts.create(vertx, loop), endpoint, this::primary, this::check));
  }

  private Future<RedisNode> primary() {
    return (finder == null ? succeededFuture(url.hosts().get(0)) : finder.find())
        .map(origin -> new RedisNode(origin, url.login(), url.database()));
  }

  private void follow(Origin primary) {
    links.values().forEach(link -> link.context.runOnContext(next -> link.keepTo(primary)));
  }

  /** A plain URL may lead to a cluster's node, which serves for as long as it has the slot. */
  private Future<?> check(RedisLink.Line line) {
    return Greeting.from(line.connection)
        .compose(
            hello -> {
              if (hello.mode() == Mode.SENTINEL) {
                return hello.requireModeOf(url);
              }
              return finder != null && hello.replica()
                  ? failedFuture("the server that is named as the primary is a replica")
                  : succeededFuture();
            })
        .compose(fit -> line.readClock());
  }

  /** A plain command. Its reply is null where Redis answers nil. */
  Future<Response> send(Request request) {
    return onLink((line, giveUpAt) -> line.connection.send(request));
  }

  /** A command whose failure says nothing of the store's health, since an ACL may forbid it. */
  Future<Response> probe(Request request) {
    RedisLink link = link();
    Promise<Response> promise = Contexts.promiseForCaller();
    link.context.runOnContext(
        next -> link.line().compose(line -> line.connection.send(request)).onComplete(promise));
    return promise.future();
  }

  /** The script's result. */
  Future<Response> run(ScriptCall call) {
    return onLink((line, giveUpAt) -> evaluate(line, call, giveUpAt));
  }

  Future<Void> close() {
    closed = true;
    List<Future<Void>> closing = new ArrayList<>();
    if (finder != null) {
      closing.add(finder.close());
    }
    for (RedisLink link : links.values()) {
      Promise<Void> done = Contexts.promiseForCaller();
      link.context.runOnContext(
          next -> {
            link.close();
            done.complete();
          });
      closing.add(done.future());
    }
    return Future.join(closing).mapEmpty();
  }

  @FunctionalInterface
  private interface Operation {
    Future<Response> start(RedisLink.Line line, long giveUpAtNanos);
  }

  private Future<Response> onLink(Operation operation) {
    RedisLink link = link();
    Promise<Response> promise = Contexts.promiseForCaller();
    Contexts.emit(link.context, start -> guarded(link, operation).onComplete(promise));
    return promise.future();
  }

  private Future<Response> guarded(RedisLink link, Operation operation) {
    if (closed) {
      return failedFuture(new StoreUnavailableException("the gateway is shutting down"));
    }
    long giveUpAt = System.nanoTime() + endpoint.deadline().toNanos();
    Promise<RedisLink.Line> used = Promise.promise();
    Promise<Response> outcome = Contexts.promise(link.context);
    guard
        .get(
            () ->
                link.line()
                    .andThen(used)
                    .compose(
                        line ->
                            System.nanoTime() - giveUpAt < 0
                                ? operation.start(line, giveUpAt)
                                : failedFuture(new TimeoutException("connecting took too long"))))
        .onComplete(outcome);
    return outcome
        .future()
        .transform(
            done -> {
              if (done.succeeded()) {
                health.succeeded();
                return succeededFuture(done.result());
              }
              if (used.future().succeeded() && needsNewConnection(done.cause())) {
                link.drop(used.future().result());
              }
              StoreUnavailableException failure = explain(done.cause());
              health.failed(failure);
              return failedFuture(failure);
            });
  }

  /**
   * The script is told when the caller gives up, on Redis's clock. So what a stalled Redis runs
   * when it wakes spends no token and no approval for a call that was refused long before.
   */
  private Future<Response> evaluate(RedisLink.Line line, ScriptCall call, long giveUpAtNanos) {
    long sent = System.nanoTime();
    List<String> times = time.arguments(line.redisMillis(giveUpAtNanos), line.redisMillis(sent));
    return line.connection
        .send(call.appendTo(Request.cmd(Command.EVALSHA).arg(call.script.sha1()), keys, times))
        .recover(
            failure ->
                isReply(failure, "NOSCRIPT")
                    ? line.connection.send(
                        call.appendTo(
                            Request.cmd(Command.EVAL).arg(call.script.source()), keys, times))
                    : failedFuture(failure))
        .compose(
            reply -> {
              line.observe(reply.get(0).toLong(), sent);
              time.observe(reply.get(0).toLong(), sent);
              if (reply.size() == 2) {
                return succeededFuture(reply.get(1));
              }
              if (reply.size() > 2) {
                reply.get(2).forEach(key -> call.declare(key.toString()));
              }
              // If it seemed late though there is time left, Redis's clock has stepped forward.
              return System.nanoTime() - giveUpAtNanos < 0
                  ? evaluate(line, call, giveUpAtNanos)
                  : failedFuture(new TimeoutException("the command arrived too late"));
            });
  }

  /** A silent connection may be dead, and a former primary answers READONLY or MOVED. */
  private boolean needsNewConnection(Throwable failure) {
    return failure instanceof FaultToleranceException
        || isReply(failure, "READONLY")
        || (finder != null && isReply(failure, "MOVED"));
  }

  private static boolean isReply(Throwable failure, String code) {
    return failure instanceof Response && String.valueOf(failure.getMessage()).startsWith(code);
  }

  private StoreUnavailableException explain(Throwable failure) {
    Fatal.ifError(failure);
    if (failure instanceof CircuitBreakerOpenException) {
      return new StoreUnavailableException("Redis is unavailable", lastCause);
    }
    if (url.mode() == Mode.STANDALONE && isReply(failure, "MOVED")) {
      return explain(new IOException(Greeting.wrongMode(Mode.CLUSTER, url)));
    }
    lastCause = failure;
    String message = String.valueOf(failure.getMessage());
    if (message.contains(FORMAT_ERROR)) {
      return new NewerFormatException(
          message.substring(message.indexOf(FORMAT_ERROR)).split(" ")[1]);
    }
    if (failure instanceof FaultToleranceException || failure instanceof TimeoutException) {
      return new StoreUnavailableException(
          "Redis did not answer within " + Durations.format(endpoint.deadline()));
    }
    return new StoreUnavailableException("Redis is unavailable", failure);
  }
}
