package io.toolgate.cli.policy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toolgate.json.JsonValue;
import io.toolgate.pin.Pin;
import io.toolgate.pin.Pins;
import io.toolgate.policy.Category;
import io.toolgate.policy.check.OfferedTool;
import io.toolgate.risk.Classifier;
import io.toolgate.risk.file.ToolFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a {@code --tools} file, giving each tool the category that the gateway would. */
final class OfferedTools {
  private OfferedTools() {}

  static List<OfferedTool> read(Path file, @Nullable Pins pins) {
    Classifier classifier = Classifier.standard();
    List<OfferedTool> tools = new ArrayList<>();
    for (JsonValue tool : ToolFiles.read(file)) {
      String name = requireNonNull(tool.text("name"));
      Category category =
          Optional.ofNullable(pins)
              .flatMap(pinned -> pinned.find(name))
              .map(Pin::category)
              .orElseGet(() -> classifier.classify(tool).category());
      tools.add(
          new OfferedTool(
              name, requireNonNullElse(tool.get("inputSchema"), JsonValue.EMPTY_OBJECT), category));
    }
    return tools;
  }
}
