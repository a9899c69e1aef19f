package io.toolgate.gateway.http;

import io.toolgate.memory.MemoryBudget;
import io.toolgate.memory.MemoryBudget.Use;
import io.toolgate.memory.Pool;
import io.toolgate.vertx.NettyParts;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one response that have not left the process. It hands them to the socket a slice at
 * a time, since Netty copies all that it is given, and would show no progress within it.
 */
final class Outflow {
  /** What may wait for an agent without a share of the replies' pool. */
  static final int SMALL_BYTES = 4 * 1024;

  private static final int SLICE_BYTES = 128 * 1024;

  /**
   * A response that makes no progress for half of {@code readTimeout} is given up, if others wait
   * for memory that it holds.
   */
  record Rules(Vertx vertx, MemoryBudget budget, Duration readTimeout) {}

  private final HttpServerRequest request;
  private final Rules rules;
  private final Deque<Buffer> slices = new ArrayDeque<>(2);
  private @Nullable Runnable whenDrained;
  private @Nullable Runnable whenSent;
  private long unsent;
  private int writes;
  private long inSocket;
  private long timer = -1;
  private boolean progressed;
  private boolean ending;
  private boolean broken;
  private boolean reset;

  Outflow(HttpServerRequest request, Rules rules) {
    this.request = request;
    this.rules = rules;
  }

  void write(Buffer chunk) {
    for (int from = 0; from < chunk.length() && !broken; from += SLICE_BYTES) {
      slices.add(chunk.slice(from, Math.min(chunk.length(), from + SLICE_BYTES)));
    }
    unsent += chunk.length();
    if ((isFull() || keepsLargeBody()) && timer < 0) {
      watch();
    }
    advance();
  }

  void end() {
    ending = true;
    advance();
  }

  boolean isFull() {
    return !broken && unsent > SMALL_BYTES;
  }

  void whenDrained(Runnable action) {
    whenDrained = action;
    advance();
  }

  /** For a response that has been ended, or dropped. */
  void whenSent(Runnable action) {
    Runnable earlier = whenSent;
    whenSent =
        earlier == null
            ? action
            : () -> {
              earlier.run();
              action.run();
            };
    advance();
  }

  /** Hands on nothing more. */
  void drop() {
    broken = true;
    slices.clear();
    advance();
  }

  private void advance() {
    while (!slices.isEmpty() && inSocket < SLICE_BYTES) {
      Buffer slice = slices.remove();
      int length = slice.length();
      inSocket += length;
      writes++;
      request.response().write(slice, written -> left(length, written.succeeded()));
    }
    // An HTTP/2 stream cannot be reset once it has been ended.
    if (ending && !broken && slices.isEmpty() && !(isHttp2() && isFull())) {
      ending = false;
      writes++;
      request.response().end(written -> left(0, written.succeeded()));
    }
    Runnable drained = whenDrained;
    if (drained != null && !isFull()) {
      whenDrained = null;
      drained.run();
    }
    Runnable sent = whenSent;
    if (sent != null && writes == 0) {
      whenSent = null;
      if (timer >= 0) {
        rules.vertx.cancelTimer(timer);
      }
      sent.run();
    }
  }

  private void left(int length, boolean succeeded) {
    writes--;
    inSocket -= length;
    unsent -= length;
    progressed = true;
    if (succeeded) {
      advance();
    } else {
      drop();
    }
  }

  private void watch() {
    progressed = false;
    timer = rules.vertx.setTimer(Math.max(1, rules.readTimeout.toMillis() / 2), fired -> check());
  }

  private void check() {
    timer = -1;
    Pool requests = rules.budget.pool(Use.REQUESTS);
    Pool replies = rules.budget.pool(Use.REPLIES);
    boolean holdsUpRequests = keepsLargeBody() && requests.waiting() > 0;
    boolean holdsUpReplies = unsent > SMALL_BYTES && replies.waiting() > 0;
    if (writes == 0) {
      return;
    } else if (progressed || !(holdsUpRequests || holdsUpReplies)) {
      watch();
      return;
    }
    (holdsUpReplies ? replies : requests).countRefusal();
    if (isHttp2() && !reset) {
      // If the agent does not read its socket at all, the reset gets stuck like the rest.
      reset = true;
      watch();
      request.response().reset(2);
    } else {
      // Vert.x would first wait for the agent to read.
      NettyParts.lastHandler(request.connection()).close().addListener(closed -> {});
    }
  }

  private boolean keepsLargeBody() {
    return request.bytesRead() > MemoryBudget.SMALL_BODY_BYTES;
  }

  private boolean isHttp2() {
    return request.version() == HttpVersion.HTTP_2;
  }
}
