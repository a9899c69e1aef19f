package io.toolgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An MCP client that sends exactly what a test tells it to. It is immutable: each setting returns a
 * new agent. Sending returns at once, with a {@link Reply} that waits when it is asked something.
 */
public final class Agent {
  private static final String SESSION = "Mcp-Session-Id";
  private static final String VERSION = "MCP-Protocol-Version";
  private static final AtomicLong IDS = new AtomicLong(1000);
  private static final Map<String, HttpClient> CLIENTS = new ConcurrentHashMap<>();

  private final URI endpoint;
  private final MultiMap headers;
  private final HttpVersion http;

  private Agent(URI endpoint, MultiMap headers, HttpVersion http) {
    this.endpoint = endpoint;
    this.headers = headers;
    this.http = http;
  }

  /** An agent without a session. Over HTTPS it trusts {@link Certificates#loopback()}. */
  public static Agent at(URI endpoint) {
    return new Agent(endpoint, MultiMap.caseInsensitiveMultiMap(), HttpVersion.HTTP_1_1)
        .header("Content-Type", "application/json")
        .header("Accept", "application/json, text/event-stream");
  }

  /** The same headers, session included, towards another address. */
  public Agent to(URI other) {
    return new Agent(other, headers, http);
  }

  public Agent header(String name, String value) {
    return new Agent(endpoint, copyOfHeaders().set(name, value), http);
  }

  /** Sends the header once more, beside the value that it already has. */
  public Agent repeatHeader(String name, String value) {
    return new Agent(endpoint, copyOfHeaders().add(name, value), http);
  }

  public Agent without(String header) {
    return new Agent(endpoint, copyOfHeaders().remove(header), http);
  }

  public Agent bearer(String token) {
    return header("Authorization", "Bearer " + token);
  }

  public Agent http2() {
    return new Agent(endpoint, headers, HttpVersion.HTTP_2);
  }

  /** Speaks 2026-07-28: requests get their mandatory {@code _meta} and mirrored headers. */
  public Agent modern() {
    return header(VERSION, Messages.MODERN);
  }

  /** Does the handshake, and returns an agent inside the new session. */
  public Agent initialize() {
    return initialize(Messages.LEGACY, "{}");
  }

  public Agent initialize(String revision, String capabilities) {
    Reply reply = request("initialize", Messages.initializeParams(revision, capabilities));
    Agent inside = header(VERSION, reply.result().path("protocolVersion").asText());
    if (reply.header(SESSION) != null) {
      inside = inside.header(SESSION, reply.header(SESSION));
    }
    inside.post(Messages.notification("notifications/initialized", "{}")).body();
    return inside;
  }

  public @Nullable String sessionId() {
    return headers.get(SESSION);
  }

  public Reply call(String tool) {
    return call(tool, "{}");
  }

  public Reply call(String tool, String arguments) {
    return request("tools/call", Messages.callParams(tool, arguments));
  }

  public Reply listTools() {
    return request("tools/list", "{}");
  }

  /** Sends a request under an id that no other has used. */
  public Reply request(String method, String params) {
    return request(IDS.incrementAndGet(), method, params);
  }

  public Reply request(Object id, String method, String params) {
    if (!Messages.MODERN.equals(headers.get(VERSION))) {
      return post(Messages.request(id, method, params));
    }
    ObjectNode tree = (ObjectNode) Json.parse(params);
    ObjectNode meta = tree.withObjectProperty("_meta").put(Messages.VERSION_KEY, Messages.MODERN);
    meta.putIfAbsent(Messages.CAPABILITIES_KEY, Json.object());
    Agent mirroring = header("Mcp-Method", method);
    return Stream.of("name", "uri", "taskId")
        .filter(tree::has)
        .findFirst()
        .map(key -> mirroring.header("Mcp-Name", tree.get(key).asText()))
        .orElse(mirroring)
        .post(Messages.request(id, method, tree.toString()));
  }

  /** Posts this body as it is. */
  public Reply post(String body) {
    return send("POST", body.getBytes(UTF_8));
  }

  /** Opens the GET stream. */
  public Reply listen() {
    return without("Content-Type").header("Accept", "text/event-stream").send("GET", new byte[0]);
  }

  public Reply delete() {
    return without("Content-Type").send("DELETE", new byte[0]);
  }

  /** Sends any bytes; with {@code Transfer-Encoding: chunked} set, without saying how many. */
  public Reply send(String httpMethod, byte[] body) {
    RequestOptions options =
        new RequestOptions()
            .setAbsoluteURI(endpoint.toString())
            .setMethod(HttpMethod.valueOf(httpMethod))
            .setHeaders(headers);
    return new Reply(client().request(options), Buffer.buffer(body));
  }

  private HttpClient client() {
    boolean tls = endpoint.getScheme().equals("https");
    return CLIENTS.computeIfAbsent(
        http + " " + tls,
        key -> {
          HttpClientOptions options =
              new HttpClientOptions()
                  .setProtocolVersion(http)
                  .setHttp2ClearTextUpgrade(false)
                  .setUseAlpn(tls)
                  .setMaxHeaderSize(1 << 16);
          if (tls) {
            String ca = Certificates.loopback().ca().toString();
            options.setTrustOptions(new PemTrustOptions().addCertPath(ca));
          }
          return Async.vertx().createHttpClient(options, new PoolOptions().setHttp1MaxSize(20_000));
        });
  }

  private MultiMap copyOfHeaders() {
    return MultiMap.caseInsensitiveMultiMap().addAll(headers);
  }
}
