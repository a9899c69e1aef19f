package io.toolgate.gateway.http;

import static io.toolgate.memory.MemoryBudget.SMALL_BODY_BYTES;

import io.netty.buffer.ByteBuf;
import io.toolgate.config.Settings;
import io.toolgate.gateway.agent.AgentRequest;
import io.toolgate.gateway.agent.RejectedException;
import io.toolgate.identity.Identities;
import io.toolgate.identity.ProtectedResource;
import io.toolgate.memory.Pool;
import io.toolgate.vertx.NettyParts;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request whose body is read only on demand, within the size limit and the memory budget.
 */
final class HttpAgentRequest implements AgentRequest {
  /** What a header takes beyond its text. */
  private static final int HEADER_BYTES = 128;

  /** More large bodies would take the seats that the identity's small calls need. */
  private static final int MOST_WAITING = 64;

  private final HttpServerRequest request;
  private final @Nullable String server;
  private final Settings settings;
  private final Pool pool;
  private final Context context = Vertx.currentContext();
  private final Promise<byte[]> body = Promise.promise();
  private Pool.@Nullable Share share;
  private String identity = "";
  private final long declaredLength;
  private final int headBytes;
  private byte[] bytes = {};
  private int size;
  private long reserved;
  private boolean paused;

  /** Whether {@link #body} is complete, which its future would take a lock to say. */
  private boolean settled;

  HttpAgentRequest(
      HttpServerRequest request, @Nullable String server, Settings settings, Pool pool) {
    this.request = request;
    this.server = server;
    this.settings = settings;
    this.pool = pool;
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    declaredLength = length == null ? -1 : Long.parseLong(length);
    headBytes = headBytes(request);
  }

  static int headBytes(HttpServerRequest request) {
    int bytes = request.uri().length();
    for (Map.Entry<String, String> header : request.headers()) {
      bytes += HEADER_BYTES + header.getKey().length() + header.getValue().length();
    }
    return bytes;
  }

  @Override
  public HttpMethod method() {
    return request.method();
  }

  @Override
  public @Nullable String server() {
    return server;
  }

  @Override
  public @Nullable String query() {
    return request.query();
  }

  @Override
  public MultiMap headers() {
    return request.headers();
  }

  @Override
  public int smallBytes() {
    long body =
        settled
            ? size
            : declaredLength >= 0 || !method().equals(HttpMethod.POST)
                ? declaredLength
                : SMALL_BODY_BYTES;
    return headBytes + (int) Math.min(Math.max(0, body), SMALL_BODY_BYTES);
  }

  @Override
  public String peer() {
    return String.valueOf(request.connection().remoteAddress().hostAddress());
  }

  @Override
  public Optional<ProtectedResource> resource(Identities identities) {
    return Optional.of(ProtectedResource.of(identities, settings.publicUrl(), request));
  }

  @Override
  public Future<byte[]> body(String identity) {
    this.identity = identity;
    String unreadable = BodyEncoding.problem(request.headers());
    if (unreadable != null) {
      reject(415, unreadable);
    } else if (declaredLength > settings.maxRequestBytes()) {
      rejectAsTooLarge();
    } else {
      request.handler(this::append).endHandler(ended -> complete());
      request.exceptionHandler(failure -> reject(400, "the body was cut off or is not valid HTTP"));
      if (declaredLength > SMALL_BODY_BYTES) {
        awaitShare(declaredLength, this::startReading);
      } else {
        startReading();
      }
    }
    return body.future();
  }

  boolean isBodyRequested() {
    return !identity.isEmpty();
  }

  /** The reply is over, so what has not arrived is no longer needed. */
  void abandon() {
    reject(400, "the request ended before its body");
    NettyParts.read(request.connection(), true);
  }

  /** The reply has left. Until then the response leads to the body, and keeps it in memory. */
  void release() {
    Pool.Share held = share;
    if (held != null) {
      // So does this thread's stack, and another loop would at once allocate the next large body.
      context.runOnContext(later -> held.release());
    }
  }

  private void startReading() {
    if (declaredLength > 0) {
      bytes = new byte[(int) declaredLength];
    }
    if (declaredLength > SMALL_BODY_BYTES) {
      BodyShortcut.offer(request, this::take);
    }
    if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
      request.response().writeContinue();
    }
    resume();
  }

  /** Keeps what arrives until the body is asked for. */
  void pause() {
    paused = true;
    request.pause();
    if (declaredLength < 0 || declaredLength > SMALL_BODY_BYTES) {
      // Vert.x would read half a megabyte more first.
      NettyParts.read(request.connection(), false);
    }
  }

  /** Vert.x would set up a queue even for a request that was never paused. */
  private void resume() {
    if (paused) {
      paused = false;
      NettyParts.read(request.connection(), true);
      request.resume();
    }
  }

  private boolean take(ByteBuf part, long offset) {
    int length = part.readableBytes();
    // The reply tells a large body by the bytes that Vert.x has counted.
    if (size <= SMALL_BODY_BYTES || offset != size || length > bytes.length - size) {
      return false;
    }
    part.getBytes(part.readerIndex(), bytes, size, length);
    size += length;
    return true;
  }

  private void append(Buffer chunk) {
    long needed = (long) size + chunk.length();
    if (settled) {
      return;
    } else if (needed > settings.maxRequestBytes()) {
      rejectAsTooLarge();
      return;
    } else if (needed > bytes.length) {
      bytes =
          Arrays.copyOf(
              bytes,
              (int)
                  Math.min(
                      settings.maxRequestBytes(),
                      Math.max(needed, declaredLength < 0 && reserved > 0 ? reserved : 2L * size)));
    }
    chunk.getBytes(bytes, size);
    size = (int) needed;
    if (declaredLength < 0
        && size > SMALL_BODY_BYTES
        && size + SMALL_BODY_BYTES > reserved
        && reserved < settings.maxRequestBytes()) {
      // Ahead of the next doubling, so that a body that waits holds no more than it was granted.
      awaitShare(
          Math.min(settings.maxRequestBytes(), 2L * (size + SMALL_BODY_BYTES)), this::resume);
    }
  }

  private void awaitShare(long amount, Runnable then) {
    share = share == null ? pool.share(identity) : share;
    reserved = amount;
    if (share.tryHold(amount)) {
      then.run();
      return;
    } else if (size == 0 && pool.waiting(identity) >= MOST_WAITING) {
      rejectAsBusy();
      return;
    }
    pause();
    long timer =
        context
            .owner()
            .setTimer(
                Math.max(1, settings.requestReadTimeout().toMillis() / 2), fired -> rejectAsBusy());

    // The timer would keep all that has arrived, long after the agent has left.
    body.future().onFailure(rejected -> context.owner().cancelTimer(timer));
    Handler<Void> granted =
        ignored -> {
          context.owner().cancelTimer(timer);
          if (!settled) {
            then.run();
          }
        };
    share.await(amount, () -> context.runOnContext(granted));
  }

  private void complete() {
    if (!settled) {
      if (share != null) {
        share.tryHold(size);
      }
      settled = true;
      body.complete(size == bytes.length ? bytes : Arrays.copyOf(bytes, size));
    }
  }

  private void rejectAsTooLarge() {
    reject(413, "the request is larger than the limit of " + settings.maxRequestBytes() + " bytes");
  }

  private void rejectAsBusy() {
    if (!settled) {
      pool.countRefusal();
      reject(503, "the gateway is busy with other large requests; try again shortly");
    }
  }

  private void reject(int status, String reason) {
    if (!settled) {
      bytes = new byte[0];
      settled = true;
      body.fail(new RejectedException(status, reason));
    }
  }
}
