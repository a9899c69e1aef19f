package io.toolgate.risk;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.json.JsonValue;
import io.toolgate.policy.Category;
import io.toolgate.testing.Json;
import io.toolgate.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A real tool with a label. The definition never holds annotations. */
record LabelledTool(String server, ObjectNode definition, Category label) {
  /** Chosen apart from the classifier's vocabulary, to know which word of a name to move. */
  private static final Set<String> COMMON_VERBS =
      Set.of(
          "get",
          "list",
          "search",
          "read",
          "create",
          "update",
          "delete",
          "add",
          "remove",
          "set",
          "edit",
          "move",
          "download",
          "upload",
          "run",
          "merge",
          "push",
          "fork",
          "assign",
          "mark",
          "manage",
          "cancel",
          "write",
          "link",
          "apply",
          "duplicate",
          "request",
          "dismiss",
          "star",
          "unstar",
          "transition",
          "reply",
          "close",
          "generate",
          "analyze");

  /** Labelled by their authors: Read if {@code readOnlyHint} is true, and else Write. */
  static List<LabelledTool> annotated() throws IOException {
    return rows("annotated.jsonl").stream()
        .map(
            row ->
                of(
                    row,
                    row.at("/annotations/readOnlyHint").asBoolean()
                        ? Category.READ
                        : Category.WRITE))
        .toList();
  }

  /** Labelled by PolicyLayer. */
  static List<LabelledTool> categorised() throws IOException {
    return rows("categorised.jsonl").stream()
        .map(row -> of(row, Category.named(row.get("category").asText()).orElseThrow()))
        .toList();
  }

  /** Labelled by a model. Those that it found unclear are left out. */
  static List<LabelledTool> catalogued() throws IOException {
    Map<String, List<JsonValue>> servers = RealServers.tools();
    List<LabelledTool> labelled = new ArrayList<>();
    for (String[] cells : RealServers.rows("readers.tsv")) {
      List<JsonValue> tools = servers.get(cells[0]);
      assertThat(cells[1]).as("labels of " + cells[0]).hasSameSizeAs(tools);
      for (int i = 0; i < tools.size(); i++) {
        char label = cells[1].charAt(i);
        if (label != 'u') {
          ObjectNode tool = (ObjectNode) Json.parse(tools.get(i).toString());
          labelled.add(
              of(tool.put("server", cells[0]), label == 'r' ? Category.READ : Category.WRITE));
        }
      }
    }
    return labelled;
  }

  String name() {
    return definition.get("name").asText();
  }

  Classification verdict() {
    return Classifier.standard().classify(JsonValue.of(definition.toString()));
  }

  LabelledTool without(String... members) {
    return new LabelledTool(server, definition.deepCopy().without(List.of(members)), label);
  }

  LabelledTool renamed(NameStyle style, NameStyle.Order order) {
    List<String> words =
        new ArrayList<>(
            List.of(
                name()
                    .replaceAll("([a-z0-9])([A-Z])", "$1_$2")
                    .toLowerCase(Locale.ROOT)
                    .split("[^a-z0-9]+", -1)));
    words.removeIf(String::isEmpty);
    String verb = words.stream().filter(COMMON_VERBS::contains).findFirst().orElse(null);
    if (verb != null) {
      words.remove(verb);
      words = order.arrange(verb, words);
    }
    return new LabelledTool(server, definition.deepCopy().put("name", style.join(words)), label);
  }

  private static LabelledTool of(JsonNode row, Category label) {
    return new LabelledTool(
        row.get("server").asText(),
        ((ObjectNode) row).retain("name", "description", "inputSchema"),
        label);
  }

  private static List<JsonNode> rows(String file) throws IOException {
    return Files.readAllLines(Prerequisites.shared("tools/" + file)).stream()
        .map(Json::parse)
        .toList();
  }
}
