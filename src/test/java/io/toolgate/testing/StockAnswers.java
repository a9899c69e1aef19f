package io.toolgate.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** What the test servers answer, in either era, where a test has scripted nothing. */
final class StockAnswers {
  private static final String CAPABILITIES =
      "'capabilities':{'tools':{'listChanged':true},'resources':{'subscribe':true},"
          + "'prompts':{},'completions':{},'logging':{}}";

  private StockAnswers() {}

  static ArrayNode toolsNamed(List<String> names) {
    ArrayNode tools = Json.object().arrayNode();
    for (String name : names) {
      ObjectNode tool = tools.addObject().put("name", name).put("description", "Runs " + name);
      tool.putObject("inputSchema").put("type", "object");
    }
    return tools;
  }

  static boolean isModern(JsonNode request) {
    return request.path("params").path("_meta").has(Messages.VERSION_KEY);
  }

  /** The result for a request; empty for an unknown method. */
  static Optional<String> result(JsonNode request, JsonNode tools) {
    String method = request.path("method").asText();
    JsonNode params = request.path("params");
    String text =
        switch (method) {
          case "tools/list" -> "{\"tools\":" + tools + "}";
          // Like a lenient real server, it runs whatever it is asked to, listed or not.
          case "tools/call" -> Messages.text("ran " + params.path("name").asText());
          default -> Json.quoted(fixed(method, params));
        };
    if (text.isEmpty()) {
      return Optional.empty();
    }
    ObjectNode result = (ObjectNode) Json.parse(text);
    if (isModern(request)) {
      result.put("resultType", "complete");
      if (method.endsWith("/list")
          || List.of("server/discover", "resources/read").contains(method)) {
        result.put("ttlMs", 3_600_000).put("cacheScope", "public");
      }
    }
    return Optional.of(result.toString());
  }

  private static String fixed(String method, JsonNode params) {
    return switch (method) {
      case "initialize" ->
          "{'protocolVersion':%s,%s,'serverInfo':{'name':'recording','version':'1'}}"
              .formatted(params.path("protocolVersion"), CAPABILITIES);
      case "server/discover" ->
          "{'supportedVersions':['%s'],%s}".formatted(Messages.MODERN, CAPABILITIES);
      case "resources/list" ->
          "{'resources':[{'uri':'workouts://today','name':'today'},"
              + "{'uri':'secrets://keys','name':'keys'}]}";
      case "resources/templates/list" ->
          "{'resourceTemplates':[{'uriTemplate':'workouts://{day}','name':'day'},"
              + "{'uriTemplate':'secrets://{name}','name':'secret'}]}";
      case "resources/read" ->
          "{'contents':[{'uri':%s,'text':'contents'}]}".formatted(params.path("uri"));
      case "prompts/list" -> "{'prompts':[{'name':'weekly_plan'},{'name':'diagnosis'}]}";
      case "prompts/get" ->
          "{'messages':[{'role':'user','content':{'type':'text','text':'prompt'}}]}";
      case "completion/complete" -> "{'completion':{'values':['value']}}";
      case "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe" -> "{}";
      default -> "";
    };
  }
}
