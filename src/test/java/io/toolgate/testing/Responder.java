package io.toolgate.testing;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletableFuture;

/** A script's side of one reply. Writes block until the bytes have left, so backpressure shows. */
public final class Responder {
  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Received received;
  private final boolean eventsByDefault;
  private final CompletableFuture<Void> hungUp = new CompletableFuture<>();

  Responder(HttpServerRequest request, Received received, boolean eventsByDefault) {
    this.request = request;
    this.response = request.response();
    this.received = received;
    this.eventsByDefault = eventsByDefault;
    response.closeHandler(closed -> hungUp.complete(null));
  }

  public Responder status(int status) {
    response.setStatusCode(status);
    return this;
  }

  public Responder header(String name, String value) {
    response.putHeader(name, value);
    return this;
  }

  /** Answers the request with this result, and ends. */
  public void result(String result) {
    message(Messages.result(received.id(), result));
  }

  /** Answers a tool call with one text, and ends. */
  public void text(String text) {
    result(Messages.text(text));
  }

  /** Sends a whole JSON-RPC message, as a body or as the last event, and ends. */
  public void message(String message) {
    if (eventsByDefault || response.headWritten()) {
      event(message).end();
    } else {
      body("application/json", Buffer.buffer(message));
    }
  }

  /** Sends these bytes with a Content-Length, and ends. */
  public void body(String contentType, Buffer bytes) {
    Async.join(response.putHeader("Content-Type", contentType).end(bytes));
  }

  /** Sends the headers of a chunked reply. */
  public Responder begin(String contentType) {
    response.setChunked(true).putHeader("Content-Type", contentType);
    return write("");
  }

  /** Sends one event, opening the stream first if need be. */
  public Responder event(String data) {
    if (!response.headWritten()) {
      begin("text/event-stream");
    }
    return write("event: message\ndata: " + data + "\n\n");
  }

  public Responder write(String text) {
    return write(Buffer.buffer(text));
  }

  public Responder write(Buffer bytes) {
    Async.join(response.write(bytes));
    return this;
  }

  public void end() {
    Async.join(response.end());
  }

  /** Drops the connection, wherever the reply has got to. */
  public void cut() {
    Async.join(request.connection().close());
  }

  /** Completes when the connection closes before the reply has ended. */
  public CompletableFuture<Void> hungUp() {
    return hungUp;
  }
}
