package io.toolgate.gateway.http;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.OPTIONS;
import static io.vertx.core.http.HttpMethod.POST;

import io.toolgate.config.Configuration;
import io.toolgate.fatal.Fatal;
import io.toolgate.gateway.Gateway;
import io.toolgate.gateway.agent.AgentReply;
import io.toolgate.identity.ProtectedResource;
import io.toolgate.mcp.ErrorCodes;
import io.toolgate.mcp.McpHeaders;
import io.toolgate.mcp.Replies;
import io.toolgate.memory.MemoryBudget.Use;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Routes the requests of one event loop. */
final class Endpoints implements Handler<HttpServerRequest> {
  private static final String MCP = "/mcp";

  /** Where a whole URL has no path, Vert.x takes one from its query. */
  private static final Pattern URL_WITH_PATH = Pattern.compile("\\w+://[^/?#]*/");

  private final Vertx vertx;
  private final Gateway gateway;
  private final IdleConnections connections;

  Endpoints(Vertx vertx, Gateway gateway, IdleConnections connections) {
    this.vertx = vertx;
    this.gateway = gateway;
    this.connections = connections;
  }

  @Override
  public void handle(HttpServerRequest request) {
    try {
      route(request);
    } catch (RuntimeException bug) {
      Fatal.uncaught(bug);
      request.response().reset();
    }
  }

  private void route(HttpServerRequest request) {
    String refusal = new BrowserGuard(gateway.configuration().settings()).check(request);
    HttpMethod method = request.method();
    boolean isMcp = isUnder(MCP, request);
    if (refusal != null) {
      reject(request, 403, refusal);
    } else if (isMcp && (method.equals(POST) || method.equals(GET) || method.equals(DELETE))) {
      serve(request);
    } else if (method.equals(OPTIONS)) {
      BrowserGuard.answerPreflight(request);
    } else if (isMcp) {
      request.response().putHeader(HttpHeaders.ALLOW, "GET, POST, DELETE");
      reject(request, 405, "the method must be POST, GET or DELETE");
    } else if (method.equals(GET) && isUnder(ProtectedResource.WELL_KNOWN, request)) {
      describeLogin(request);
    } else {
      reject(request, 404, "MCP is served at /mcp and /mcp/<server>");
    }
  }

  /**
   * Goes by the path as the agent spelled it. With dots and escapes resolved, a path could reach
   * another server than the one that a proxy in front took it for.
   */
  private static boolean isUnder(String top, HttpServerRequest request) {
    String path = request.path();
    return path != null
        && (request.uri().startsWith("/") || URL_WITH_PATH.matcher(request.uri()).lookingAt())
        && path.startsWith(top)
        && (path.length() == top.length() || path.charAt(top.length()) == '/');
  }

  private void serve(HttpServerRequest request) {
    String server = serverIn(request.path());
    IdleConnections.Entry use = connections.begin(request.connection());
    var agentRequest =
        new HttpAgentRequest(
            request,
            server,
            gateway.configuration().settings(),
            gateway.budget().pool(Use.REQUESTS));
    var reply =
        reply(
            request,
            over -> {
              agentRequest.abandon();
              over.whenSent(agentRequest::release);
              over.whenSent(() -> use.end(request));
            });
    if (gateway.isDraining() && request.version() != HttpVersion.HTTP_2) {
      reply.headers().set(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    gateway.handle(agentRequest, reply);
    if (request.method().equals(POST)
        && !agentRequest.isBodyRequested()
        && !request.response().ended()) {
      // The caller is still being identified; what arrives meanwhile must not be lost.
      agentRequest.pause();
    }
  }

  private HttpAgentReply reply(HttpServerRequest request, Consumer<AgentReply> whenOver) {
    Duration readTimeout = gateway.configuration().settings().requestReadTimeout();
    return new HttpAgentReply(
        request, new Outflow.Rules(vertx, gateway.budget(), readTimeout), whenOver);
  }

  private static @Nullable String serverIn(String path) {
    int end = path.length() - (path.endsWith("/") ? 1 : 0);
    return end == MCP.length() ? null : path.substring(MCP.length() + 1, end);
  }

  private void describeLogin(HttpServerRequest request) {
    Configuration configuration = gateway.configuration();
    ProtectedResource.of(configuration.identities(), configuration.settings().publicUrl(), request)
        .metadata()
        .ifPresentOrElse(
            json ->
                request.response().putHeader(HttpHeaders.CONTENT_TYPE, McpHeaders.JSON).end(json),
            () -> reject(request, 404, "this gateway has no OAuth login"));
  }

  private void reject(HttpServerRequest request, int status, String reason) {
    gateway.countRejected(status);
    var reply = reply(request, over -> {});
    reply.headers().set(HttpHeaders.CONTENT_TYPE, McpHeaders.JSON);
    reply.send(status, Buffer.buffer(Replies.error(null, ErrorCodes.INVALID_REQUEST, reason)));
  }
}
