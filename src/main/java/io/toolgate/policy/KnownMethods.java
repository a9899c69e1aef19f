package io.toolgate.policy;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The methods of MCP, by how they are treated when a policy does not name them. */
public final class KnownMethods {
  public static final String CALL_TOOL = "tools/call";
  public static final String READ_RESOURCE = "resources/read";
  public static final String GET_PROMPT = "prompts/get";
  public static final String LIST_ROOTS = "roots/list";
  static final String ROOTS_CHANGED = "notifications/roots/list_changed";

  /** They pass as such; the tool, resource, prompt or task that one names is judged on its own. */
  static final Set<String> PASSING =
      Set.of(
          "initialize",
          "notifications/initialized",
          "server/discover",
          "ping",
          "tools/list",
          "prompts/list",
          "resources/list",
          "resources/templates/list",
          "notifications/tools/list_changed",
          "notifications/prompts/list_changed",
          "notifications/resources/list_changed",
          "notifications/cancelled",
          "notifications/progress",
          "logging/setLevel",
          "notifications/message",
          "sampling/createMessage",
          "elicitation/create",
          "notifications/elicitation/complete",
          CALL_TOOL,
          READ_RESOURCE,
          GET_PROMPT,
          "completion/complete",
          "resources/subscribe",
          "resources/unsubscribe",
          "notifications/resources/updated",
          "subscriptions/listen",
          "notifications/subscriptions/acknowledged",
          "tasks/get",
          "tasks/result",
          "tasks/list",
          "tasks/update",
          "tasks/cancel",
          "notifications/tasks",
          "notifications/tasks/status");

  private KnownMethods() {}

  /** Every method that has a treatment of its own, in alphabetical order. */
  public static List<String> known() {
    return Stream.concat(PASSING.stream(), Stream.of(LIST_ROOTS, ROOTS_CHANGED)).sorted().toList();
  }
}
