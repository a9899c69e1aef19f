package io.toolgate.admin.access;

import io.toolgate.admin.ApiException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.Objects;

/**
 * Reads a request's body on the event loop. Quarkus REST would wait for a large one on a worker
 * thread, and a few slow senders could then take all that the gateway has.
 */
public final class RequestBody {
  private static final String KEY = RequestBody.class.getName();

  private RequestBody() {}

  public static byte[] of(RoutingContext context) {
    return Objects.requireNonNull(context.<Buffer>get(KEY), "the body was not read").getBytes();
  }

  /** Fails with an {@link ApiException}; if the sender leaves, it never completes. */
  static Future<Void> read(RoutingContext context, int maxBytes) {
    HttpServerRequest request = context.request();
    Buffer body = Buffer.buffer();
    context.put(KEY, body);
    if (request.isEnded()) {
      return Future.succeededFuture();
    }
    Promise<Void> read = Promise.promise();
    request
        .handler(
            chunk -> {
              if (body.length() + chunk.length() > maxBytes) {
                read.tryFail(new ApiException(413, "The body is over " + maxBytes + " bytes."));
              } else {
                body.appendBuffer(chunk);
              }
            })
        .endHandler(read::tryComplete)
        .resume();
    if ("100-continue".equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT))) {
      context.response().writeContinue();
    }
    return read.future();
  }
}
