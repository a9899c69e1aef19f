package io.toolgate.upstream.http;

import io.netty.buffer.Unpooled;
import io.toolgate.mcp.Message;
import io.toolgate.upstream.BodyStream;
import io.toolgate.upstream.Exchange;
import io.toolgate.upstream.HealthRecord;
import io.toolgate.upstream.UpstreamException;
import io.toolgate.upstream.UpstreamRequest;
import io.toolgate.upstream.UpstreamResponse;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.buffer.impl.BufferImpl;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.impl.ContextInternal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its reply. Confined to the caller's context. */
final class HttpExchange implements Exchange {
  private final ContextInternal context;
  private final HttpUpstream upstream;
  private final HealthRecord health;
  private final Promise<UpstreamResponse> response;
  private final BodyStream body = new BodyStream();

  /** Let go of once written, so that a long call does not keep its message in memory. */
  private @Nullable UpstreamRequest unsent;

  private @Nullable HttpClientRequest wire;
  private @Nullable HttpClientResponse reply;
  private @Nullable GzipDecoder gzip;
  private boolean cancelled;
  private boolean replyEnded;

  HttpExchange(
      ContextInternal context,
      HttpUpstream upstream,
      UpstreamRequest request,
      HealthRecord health) {
    this.context = context;
    this.upstream = upstream;
    this.health = health;
    unsent = request;
    response = context.promise();
  }

  void start(HttpClient client, RequestOptions options) {
    try {
      client.request(options).onComplete(this::connected);
    } catch (IllegalStateException closedMeanwhile) {
      fail(HttpFailures.connecting(closedMeanwhile));
    }
  }

  @Override
  public Future<UpstreamResponse> response() {
    return response.future();
  }

  @Override
  public void cancel() {
    String message = "the request was cancelled";
    if (!response.future().isComplete()) {
      fail(
          wire == null
              ? UpstreamException.unsent(message)
              : UpstreamException.afterSending(message));
    }
    body.discard();
    hangUp();
  }

  void fail(UpstreamException failure) {
    unsent = null;
    if (!response.tryFail(failure)) {
      body.fail(failure);
    }
  }

  private void connected(AsyncResult<HttpClientRequest> connection) {
    UpstreamRequest request = unsent;
    unsent = null;
    if (connection.failed()) {
      failAndReport(HttpFailures.connecting(connection.cause()));
      return;
    }
    HttpClientRequest http = connection.result();
    // Each failure also reaches the response future; without a handler Vert.x would log it.
    http.exceptionHandler(failure -> {});
    if (request == null) {
      http.reset();
      return;
    }
    try {
      upstream.writeHeaders(request, http.headers());
    } catch (IllegalArgumentException badHeader) {
      http.reset();
      fail(UpstreamException.unsent("a header for the server holds characters that HTTP forbids"));
      return;
    }
    wire = http;
    http.response().onComplete(this::answered);
    Message message = request.message();
    if (message == null) {
      http.end();
    } else {
      http.end(BufferImpl.buffer(Unpooled.wrappedBuffer(message.bytes())));
    }
  }

  private void answered(AsyncResult<HttpClientResponse> answer) {
    if (answer.failed()) {
      replyEnded = true;
      failAndReport(HttpFailures.beforeReply(answer.cause()));
      return;
    }
    HttpClientResponse http = answer.result();
    reply = http;
    http.exceptionHandler(this::cut).endHandler(this::ended).handler(this::received);
    MultiMap headers = http.headers();
    // Vert.x would adopt the server's own idle time, and so close just as the server does.
    headers.remove(HttpHeaders.KEEP_ALIVE);
    if (http.statusCode() / 100 == 3) {
      failAndReport(HttpFailures.redirect(http));
      hangUp();
    } else if (!acceptEncoding(headers)) {
      failAndReport(
          UpstreamException.afterSending("the server compressed its reply in an unknown way"));
      hangUp();
    } else {
      health.answered();
      response.tryComplete(new UpstreamResponse(http.statusCode(), headers, body));
    }
  }

  /** We ask for no compression, but some servers and CDNs send gzip regardless. */
  private boolean acceptEncoding(MultiMap headers) {
    if (!headers.contains(HttpHeaders.CONTENT_ENCODING)) {
      return true;
    }
    String encoding = String.join(",", headers.getAll(HttpHeaders.CONTENT_ENCODING));
    headers.remove(HttpHeaders.CONTENT_ENCODING);
    return switch (encoding.strip().toLowerCase(Locale.ROOT)) {
      case "", "identity" -> true;
      case "gzip", "x-gzip" -> {
        headers.remove(HttpHeaders.CONTENT_LENGTH);
        gzip = new GzipDecoder(body, this::resumeReply, this::hangUp);
        yield true;
      }
      default -> false;
    };
  }

  private void received(Buffer chunk) {
    if (cancelled || reply == null) {
      return;
    }
    if (gzip != null) {
      reply.pause();
      gzip.decode(chunk);
      return;
    }
    body.write(chunk);
    if (body.isFull()) {
      reply.pause();
      body.whenWritable(this::resumeReply);
    }
  }

  private void resumeReply() {
    if (reply != null && !replyEnded) {
      reply.resume();
    }
  }

  private void ended(@Nullable Void nothing) {
    replyEnded = true;
    if (gzip == null) {
      body.end();
    } else {
      gzip.end();
    }
  }

  private void cut(Throwable cause) {
    body.fail(HttpFailures.midReply(cause));
    hangUp();
  }

  private void failAndReport(UpstreamException failure) {
    if (!cancelled) {
      health.failed(failure);
    }
    fail(failure);
  }

  private void hangUp() {
    HttpClientRequest http = wire;
    boolean wasCancelled = cancelled;
    cancelled = true;
    if (wasCancelled || replyEnded || http == null) {
      return;
    }
    // A paused reply may be complete on the wire, its connection already serving another call,
    // which a reset would break. Draining first shows whether it is.
    resumeReply();
    context.runOnContext(
        drained -> {
          if (!replyEnded) {
            http.reset();
          }
        });
  }
}
