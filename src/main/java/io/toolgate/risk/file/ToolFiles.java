package io.toolgate.risk.file;

import io.toolgate.json.JsonValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads a saved {@code tools/list} result: bare, inside its JSON-RPC reply, or just the array. */
public final class ToolFiles {
  private static final String SHAPE =
      "a tool list looks like {\"tools\": [{\"name\": \"get_user\", \"description\": \"...\"}]}";

  private ToolFiles() {}

  /** The file's tools, each an object with a name. */
  public static List<JsonValue> read(Path file) {
    return read(JsonFile.read(file));
  }

  /** The same for a file that has been parsed. */
  public static List<JsonValue> read(JsonFile file) {
    JsonValue root = file.root();
    List<String> path =
        root.isArray()
            ? List.of()
            : root.get("tools") == null && root.get("result") != null
                ? List.of("result", "tools")
                : List.of("tools");
    JsonValue list = root.at(path.toArray(String[]::new));
    if (list == null || !list.isArray()) {
      throw file.problem(
          path, list == null ? "there is no `tools` list" : "`tools` must be a list", SHAPE);
    }
    List<JsonValue> tools = new ArrayList<>();
    for (JsonValue tool : list.elements()) {
      String name = tool.text("name");
      if (name == null || name.isEmpty()) {
        List<Object> place = new ArrayList<>(path);
        place.add(tools.size());
        throw file.problem(place, "tool " + (tools.size() + 1) + " has no `name`", SHAPE);
      }
      tools.add(tool);
    }
    return List.copyOf(tools);
  }
}
