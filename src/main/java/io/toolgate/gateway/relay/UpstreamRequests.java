package io.toolgate.gateway.relay;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.session.Session;
import io.toolgate.mcp.McpHeaders;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.Methods;
import io.toolgate.upstream.Exchange;
import io.toolgate.upstream.UpstreamRequest;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Builds what a server gets. Headers go by allow-list, so an agent's token and cookies never do.
 */
final class UpstreamRequests {
  private static final Set<String> PASSED =
      Set.of(McpHeaders.VERSION, McpHeaders.METHOD, "traceparent", "tracestate", "baggage");

  private UpstreamRequests() {}

  static UpstreamRequest of(Call call) {
    MultiMap headers = call.upstreamHeaders();
    List<String> configured = call.route().server().config().passHeaders();
    for (Map.Entry<String, String> header : call.request().headers()) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      if (PASSED.contains(name) || configured.contains(name) || fits(call, name)) {
        headers.add(name, header.getValue());
      }
    }
    return request(call, call.request().method(), call.outgoing(), headers);
  }

  /** Headers that pass only where the gateway has checked what they refer to. */
  private static boolean fits(Call call, String name) {
    Message message = call.messageIfAny();
    if (message == null) {
      // Without a session, nothing shows that the stream to resume is this identity's.
      Session session = call.session();
      return name.equals(McpHeaders.LAST_EVENT_ID)
          && ((session != null && session.upstreamId() != null)
              || call.route().deployment().configuration().identities().isOpen());
    }
    return name.equals(McpHeaders.NAME)
        ? message.subject() != null
        : McpHeaders.isParam(name) && message.is(Methods.TOOLS_CALL);
  }

  /** Sends a message of the gateway's own in the call's session. Its answer is of no interest. */
  static void tell(Call call, String message) {
    MultiMap headers = MultiMap.caseInsensitiveMultiMap();
    String version = call.request().headers().get(McpHeaders.VERSION);
    if (version != null) {
      headers.set(McpHeaders.VERSION, version);
    }
    Exchange exchange =
        call.route()
            .server()
            .link()
            .upstream()
            .send(request(call, HttpMethod.POST, Message.of(message), headers));
    exchange.response().timeout(30, TimeUnit.SECONDS).onComplete(answered -> exchange.cancel());
  }

  private static UpstreamRequest request(
      Call call, HttpMethod method, @Nullable Message message, MultiMap headers) {
    call.grant().headers().forEach(headers::set);
    Session session = call.session();
    return new UpstreamRequest(
        method,
        message,
        session == null ? null : session.upstreamId(),
        call.route().caller().name(),
        headers);
  }
}
