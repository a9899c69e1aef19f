package io.toolgate.upstream.http;

import io.toolgate.mcp.McpHeaders;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.Methods;
import io.toolgate.upstream.Exchange;
import io.toolgate.upstream.HealthRecord;
import io.toolgate.upstream.Origin;
import io.toolgate.upstream.Upstream;
import io.toolgate.upstream.UpstreamException;
import io.toolgate.upstream.UpstreamHealth;
import io.toolgate.upstream.UpstreamRequest;
import io.toolgate.upstream.UpstreamSpec;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A server that speaks Streamable HTTP. Requests pass as they are, and are never repeated. */
public final class HttpUpstream implements Upstream {
  /** Covers waiting for room in the pool as well as connecting. */
  static final int CONNECT_TIMEOUT_MILLIS = 10_000;

  private static final int MAX_CALLS_PER_LOOP = 4096;
  private static final int MAX_STREAMS_PER_LOOP = 32_768;
  private static final CharSequence SESSION_ID = HttpHeaders.createOptimized(McpHeaders.SESSION);
  private static final CharSequence JSON = HttpHeaders.createOptimized(McpHeaders.JSON);
  private static final CharSequence EVENTS = HttpHeaders.createOptimized(McpHeaders.EVENT_STREAM);
  private static final CharSequence JSON_OR_EVENTS =
      HttpHeaders.createOptimized("application/json, text/event-stream");

  private final Vertx vertx;
  private final Origin origin;
  private final SocketAddress address;
  private final String target;
  private final List<Map.Entry<CharSequence, CharSequence>> fixedHeaders;
  private final HealthRecord health;

  // Apart, so that open streams neither use up the calls' connections nor lengthen their search
  // for a free one.
  private final ConnectionPools calls;
  private final ConnectionPools streams;
  private volatile boolean closed;

  public HttpUpstream(Vertx vertx, String name, UpstreamSpec.Http spec) {
    this.vertx = vertx;
    origin = Origin.of(spec.url());
    address =
        SocketAddress.inetSocketAddress(origin.port(), origin.host().replaceAll("[\\[\\]]", ""));
    target = targetOf(spec.url());
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap()
            .set("host", spec.url().getRawAuthority())
            .set("user-agent", "toolgate")
            .set("accept-encoding", "identity");
    spec.headers().forEach(headers::set);
    fixedHeaders =
        headers.entries().stream()
            .map(
                header ->
                    Map.entry(
                        HttpHeaders.createOptimized(header.getKey()),
                        HttpHeaders.createOptimized(header.getValue())))
            .toList();
    health = new HealthRecord(name);
    calls = new ConnectionPools(vertx, origin, spec.ca(), MAX_CALLS_PER_LOOP);
    streams = new ConnectionPools(vertx, origin, spec.ca(), MAX_STREAMS_PER_LOOP);
  }

  /** The path and query of a URL, as they go into a request line. */
  public static String targetOf(URI url) {
    URI ascii = URI.create(url.toASCIIString());
    String path = ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath();
    return ascii.getRawQuery() == null ? path : path + "?" + ascii.getRawQuery();
  }

  @Override
  public Exchange send(UpstreamRequest request) {
    return send(request, target);
  }

  /** Sends to another path on the same origin. */
  public Exchange send(UpstreamRequest request, String target) {
    ContextInternal context = (ContextInternal) vertx.getOrCreateContext();
    HttpExchange exchange = new HttpExchange(context, this, request, health);
    if (closed) {
      exchange.fail(UpstreamException.unsent("the connection to the server has been closed"));
      return exchange;
    }
    RequestOptions options =
        new RequestOptions()
            .setMethod(request.method())
            .setServer(address)
            .setHost(address.host())
            .setPort(origin.port())
            .setURI(target)
            .setFollowRedirects(false)
            .setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
    exchange.start((staysOpen(request) ? streams : calls).on(context), options);
    return exchange;
  }

  void writeHeaders(UpstreamRequest request, MultiMap headers) {
    if (request.message() != null) {
      headers.add(HttpHeaders.CONTENT_TYPE, JSON);
    }
    headers.add(
        HttpHeaders.ACCEPT, request.method().equals(HttpMethod.GET) ? EVENTS : JSON_OR_EVENTS);
    for (Map.Entry<CharSequence, CharSequence> header : fixedHeaders) {
      headers.set(header.getKey(), header.getValue());
    }
    MultiMap extra = request.headers();
    if (!extra.isEmpty()) {
      extra.forEach((name, value) -> headers.remove(name));
      headers.addAll(extra);
    }
    if (request.sessionId() != null) {
      headers.set(SESSION_ID, request.sessionId());
    }
  }

  private static boolean staysOpen(UpstreamRequest request) {
    Message message = request.message();
    return message == null ? request.method().equals(HttpMethod.GET) : message.is(Methods.LISTEN);
  }

  @Override
  public UpstreamHealth health() {
    return health.current();
  }

  @Override
  public Future<Void> close() {
    closed = true;
    return Future.join(calls.close(), streams.close()).mapEmpty();
  }
}
