package io.toolgate.testing;

import static io.toolgate.testing.Async.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The reply to an {@link Agent}, JSON or events. Each method waits for just what it needs. */
public final class Reply {
  private final Future<HttpClientRequest> request;
  private final CompletableFuture<HttpClientResponse> head = new CompletableFuture<>();
  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  Reply(Future<HttpClientRequest> request, Buffer body) {
    this.request = request;
    request.onFailure(this::fail).onSuccess(connected -> send(connected, body));
  }

  public int status() {
    return Async.join(head).statusCode();
  }

  public @Nullable String header(String name) {
    return Async.join(head).getHeader(name);
  }

  public HttpVersion httpVersion() {
    return Async.join(head).version();
  }

  public boolean isEventStream() {
    return String.valueOf(header("Content-Type")).startsWith("text/event-stream");
  }

  /** The whole body. Throws IllegalStateException if the reply was cut. */
  public String body() {
    Async.join(end);
    return soFar();
  }

  public String soFar() {
    return bytes.toString(UTF_8);
  }

  public boolean isOver() {
    return end.isDone();
  }

  /** Waits for the end, and says whether that was a broken connection or stream. */
  public boolean wasCut() {
    return Async.join(end.handle((done, failure) -> failure != null));
  }

  /** Every JSON-RPC message of the whole reply. */
  public List<JsonNode> messages() {
    String body = body();
    if (isEventStream()) {
      return events();
    }
    return body.isEmpty() ? List.of() : List.of(Json.parse(body));
  }

  /** The last message: the answer to the request. */
  public JsonNode json() {
    List<JsonNode> messages = messages();
    if (messages.isEmpty()) {
      throw new AssertionError("expected a message, but got " + this);
    }
    return messages.get(messages.size() - 1);
  }

  public JsonNode result() {
    return member("result");
  }

  public JsonNode error() {
    return member("error");
  }

  public int errorCode() {
    return error().path("code").asInt();
  }

  /** The first text of a tool's result. */
  public String text() {
    return result().at("/content/0/text").asText();
  }

  /** The gateway's verdict in a refusal of either form; a missing node if there is none. */
  public JsonNode decision() {
    JsonNode message = json();
    return message.has("error")
        ? message.at("/error/data")
        : message.at("/result/_meta").path("toolgate/decision");
  }

  /**
   * {@code denied}, {@code limited}, {@code held}, or {@code allowed} for a server's own result.
   */
  public String outcome() {
    if (decision().has("outcome")) {
      return decision().get("outcome").asText();
    }
    return json().has("result") ? "allowed" : toString();
  }

  public List<String> toolNames() {
    List<String> names = new ArrayList<>();
    result().path("tools").forEach(tool -> names.add(tool.path("name").asText()));
    return names;
  }

  /** The messages of the events that have arrived whole so far. */
  public List<JsonNode> events() {
    String[] blocks = soFar().replace("\r\n", "\n").replace('\r', '\n').split("\n\n", -1);
    List<JsonNode> messages = new ArrayList<>();
    for (String block : List.of(blocks).subList(0, blocks.length - 1)) {
      String data =
          block
              .lines()
              .filter(line -> line.startsWith("data:"))
              .map(line -> line.substring("data:".length()))
              .collect(joining("\n"));
      if (!data.isBlank() && isMessageEvent(block)) {
        messages.add(Json.parse(data));
      }
    }
    return messages;
  }

  /** Waits, while the stream stays open, for a request or notification with this method. */
  public JsonNode awaitEvent(String method) {
    return awaitEvent(message -> message.path("method").asText().equals(method));
  }

  public JsonNode awaitEvent(Predicate<JsonNode> wanted) {
    eventually().until(() -> isOver() || events().stream().anyMatch(wanted));
    Optional<JsonNode> found = events().stream().filter(wanted).findFirst();
    return found.orElseThrow(() -> new AssertionError("the event is not in " + this));
  }

  /** Leaves: closes the connection, or on HTTP/2 resets the stream. */
  public void hangUp() {
    Async.join(request).reset();
  }

  @Override
  public String toString() {
    String text = soFar();
    boolean hasHead = head.isDone() && !head.isCompletedExceptionally();
    return (hasHead ? "HTTP " + status() : "no reply")
        + " "
        + text.substring(0, Math.min(1000, text.length()));
  }

  /** Clients skip events of any other type. */
  private static boolean isMessageEvent(String block) {
    return block
        .lines()
        .filter(line -> line.startsWith("event:"))
        .allMatch(line -> line.endsWith("message"));
  }

  private JsonNode member(String name) {
    JsonNode message = json();
    if (!message.has(name)) {
      throw new AssertionError("expected " + name + ", but got " + this);
    }
    return message.get(name);
  }

  private void send(HttpClientRequest connected, Buffer body) {
    connected.exceptionHandler(failure -> {});
    connected
        .response()
        .onFailure(this::fail)
        .onSuccess(
            response -> {
              response.handler(chunk -> bytes.writeBytes(chunk.getBytes()));
              response.exceptionHandler(this::fail).endHandler(end::complete);
              head.complete(response);
            });
    if (body.length() == 0) {
      connected.end();
    } else {
      connected.setChunked(connected.headers().contains("Transfer-Encoding")).end(body);
    }
  }

  private void fail(Throwable failure) {
    head.completeExceptionally(failure);
    end.completeExceptionally(failure);
  }
}
