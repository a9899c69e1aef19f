package io.toolgate.gateway.relay;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Route;
import io.toolgate.gateway.server.ToolStanding;
import io.toolgate.json.JsonEdit;
import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.mcp.Envelope;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.MessageReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Filters the four lists. A list is known by its shape and not by its id, because on a resumed
 * stream the gateway never saw the request.
 */
final class Lists {
  private static final List<String> KEYS =
      List.of("tools", "prompts", "resources", "resourceTemplates");
  private static final List<String> OTHER_RESULTS = List.of("content", "contents", "messages");
  private static final JsonValue PRIVATE = JsonText.value("private");

  /** A reload can change a list, and not every client hears of it. */
  private static final BigDecimal MAX_TTL_MILLIS = BigDecimal.valueOf(60_000);

  private Lists() {}

  static boolean applies(Call call, Envelope envelope) {
    Message request = call.messageIfAny();
    boolean asked = request != null && request.method().endsWith("/list");
    Set<String> keys = envelope.resultKeys();
    return asked
        || (!Collections.disjoint(KEYS, keys) && Collections.disjoint(OTHER_RESULTS, keys));
  }

  static JsonValue filter(Route route, JsonValue response) {
    JsonValue filtered = response;
    for (String key : KEYS) {
      JsonValue items = filtered.at("result", key);
      if (items == null || items.isNull()) {
        continue;
      } else if (!items.isArray()) {
        throw new IllegalArgumentException(key + " is not a list");
      }
      List<JsonValue> kept = new ArrayList<>();
      for (JsonValue item : items.elements()) {
        if (isListed(route, key, item) || route.isShadow()) {
          kept.add(item);
        }
      }
      filtered =
          markPrivate(
              kept.size() == items.size()
                  ? filtered
                  : JsonEdit.replace(filtered, items, JsonEdit.array(kept)));
    }
    return filtered;
  }

  private static boolean isListed(Route route, String key, JsonValue item) {
    String name =
        item.text(
            key.equals("resources")
                ? "uri"
                : key.equals("resourceTemplates") ? "uriTemplate" : "name");
    return name != null
        && switch (key) {
          case "tools" -> isToolListed(route, name, item);
          case "prompts" -> route.anyGrant(rules -> rules.listsPrompt(name));
          case "resources" -> route.anyGrant(rules -> rules.listsResource(name));
          default -> route.anyGrant(rules -> rules.listsResourceTemplate(name));
        };
  }

  private static boolean isToolListed(Route route, String name, JsonValue tool) {
    if (!MessageReader.isPlainName(name)) {
      return false;
    }
    route.server().meters().toolListed(name);
    ToolStanding standing =
        route.needsDefinitions() ? standing(route, name, tool) : ToolStanding.UNKNOWN;
    return standing.withheld() == null
        && route.anyGrant(rules -> rules.listsTool(name, standing.category()));
  }

  private static ToolStanding standing(Route route, String name, JsonValue tool) {
    route.view().observe(tool);
    return route.server().standing(name, tool);
  }

  /** Even a page that lost nothing: all pages share one scope, and another caller may see less. */
  private static JsonValue markPrivate(JsonValue response) {
    JsonValue ttl = response.at("result", "ttlMs");
    if (ttl == null && response.at("result", "cacheScope") == null) {
      return response;
    }
    BigDecimal millis = ttl == null ? null : ttl.asDecimal();
    JsonValue capped =
        millis != null && millis.compareTo(MAX_TTL_MILLIS) > 0
            ? JsonEdit.set(response, JsonValue.of(MAX_TTL_MILLIS.toString()), "result", "ttlMs")
            : response;
    return JsonEdit.set(capped, PRIVATE, "result", "cacheScope");
  }
}
