package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.json.JsonValue;
import io.toolgate.policy.Limit;
import io.toolgate.policy.Standing;
import io.toolgate.risk.Labels;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A server's tools, each with its risk and the rule in effect for one identity. */
final class ToolList {
  private ToolList() {}

  static ObjectNode describe(Viewpoint viewpoint, List<JsonValue> definitions) {
    return Answers.items(
        definitions.stream()
            .map(definition -> OfferedTool.of(viewpoint.server(), definition))
            .map(tool -> describe(viewpoint, tool)));
  }

  private static ObjectNode describe(Viewpoint viewpoint, OfferedTool tool) {
    ObjectNode item =
        Answers.object()
            .put("name", tool.name())
            .put("description", tool.definition().text("description"))
            .put("category", Labels.title(tool.category()))
            .put("pin", Query.spelling(tool.pin()));
    item.set("risk", tool.risk().toJson());
    item.set("effective", effective(viewpoint, tool));
    JsonValue schema = tool.definition().get("inputSchema");
    if (schema != null) {
      item.set("inputSchema", Answers.verbatim(schema));
    }
    return item;
  }

  private static ObjectNode effective(Viewpoint viewpoint, OfferedTool tool) {
    // A call is served by any grant that allows it, so the most open one is what counts.
    Optional<Standing> standing =
        viewpoint.grants().stream()
            .map(rules -> rules.standing(tool.name(), tool.category()))
            .min(Comparator.comparing(Standing::kind));
    ObjectNode effective = Answers.object();
    var limits = effective.putArray("limits");
    if (standing.isEmpty()) {
      return effective.put("standing", "no_grant");
    }
    if (tool.isWithheld()) {
      return effective.put("standing", "withheld");
    }
    standing.get().limits().stream().map(Limit::describe).forEach(limits::add);
    return effective
        .put("standing", Query.spelling(standing.get().kind()))
        .put("rule", standing.get().rule());
  }
}
