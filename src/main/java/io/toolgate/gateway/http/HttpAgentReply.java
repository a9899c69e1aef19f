package io.toolgate.gateway.http;

import io.toolgate.gateway.agent.AgentReply;
import io.vertx.core.AsyncResult;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import org.jspecify.annotations.Nullable;

/** An HTTP response as the pipeline's way back. */
final class HttpAgentReply implements AgentReply {
  private static final long DISCARD_MILLIS = 5000;

  /**
   * Spares Vert.x a promise for each write. A failed one closes the connection, which we hear of.
   */
  private static final @Nullable Handler<AsyncResult<Void>> NOBODY_WAITS = null;

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Vertx vertx;
  private final Runnable whenOver;
  private Runnable whenGone = () -> {};
  private boolean over;

  HttpAgentReply(Vertx vertx, HttpServerRequest request, Runnable whenOver) {
    this.vertx = vertx;
    this.request = request;
    this.response = request.response();
    this.whenOver = whenOver;
    response.closeHandler(
        closed -> {
          if (finish()) {
            whenGone.run();
          }
        });
  }

  @Override
  public MultiMap headers() {
    return response.headers();
  }

  @Override
  public void send(int status, Buffer body) {
    if (finish()) {
      response.setStatusCode(status).end(body, NOBODY_WAITS);
      discardUnreadBody();
    }
  }

  @Override
  public void begin(int status) {
    if (!over) {
      response.setStatusCode(status).setChunked(true);
    }
  }

  @Override
  public void write(Buffer chunk) {
    if (!over) {
      response.write(chunk, NOBODY_WAITS);
    }
  }

  @Override
  public boolean isFull() {
    return !over && response.writeQueueFull();
  }

  @Override
  public void whenDrained(Runnable action) {
    response.drainHandler(
        drained -> {
          response.drainHandler(null);
          action.run();
        });
  }

  @Override
  public void end() {
    if (finish()) {
      response.end();
      discardUnreadBody();
    }
  }

  @Override
  public void abort() {
    if (finish()) {
      hangUp();
    }
  }

  @Override
  public void whenGone(Runnable action) {
    whenGone = action;
  }

  private boolean finish() {
    if (over) {
      return false;
    }
    over = true;
    whenOver.run();
    return true;
  }

  /** Closing at once would reset the connection under a sender who has not yet read our answer. */
  private void discardUnreadBody() {
    if (!request.isEnded()) {
      long timer = vertx.setTimer(DISCARD_MILLIS, fired -> hangUp());
      request.handler(ignored -> {}).endHandler(ended -> vertx.cancelTimer(timer)).resume();
    }
  }

  private void hangUp() {
    if (request.version() == HttpVersion.HTTP_2) {
      response.reset(2);
    } else {
      request.connection().close();
    }
  }
}
