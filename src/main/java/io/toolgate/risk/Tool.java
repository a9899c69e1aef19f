package io.toolgate.risk;

import static java.util.Objects.requireNonNullElse;

import io.toolgate.json.JsonValue;
import java.util.ArrayList;
import java.util.List;

/** The parts of a tool's definition that the classifier reads. */
public record Tool(String name, String description, List<Parameter> parameters, Hints hints) {
  private static final int MAX_PARAMETERS = 500;
  private static final int MAX_PARAMETER_CHARS = 300;

  /** Each reference costs a pass over the schema, and the gateway classifies on an event loop. */
  private static final int MAX_RESOLVED_BYTES = 128 * 1024;

  private static final List<String> ALTERNATIVES = List.of("anyOf", "oneOf", "allOf");

  /** An argument, with the values that its schema lists and the start of its description. */
  public record Parameter(
      String name,
      List<String> words,
      List<String> choices,
      String description,
      boolean isAddress,
      boolean isSwitch) {}

  /** The annotations that raise risk. Those that would lower it are not even read. */
  public record Hints(boolean writes, boolean destructive) {}

  /** Reads one element of a {@code tools/list} result. Malformed parts count as missing. */
  public static Tool of(JsonValue json) {
    String description = requireNonNullElse(json.text("description"), "");
    if (description.isBlank()) {
      description = requireNonNullElse(json.text("title"), "");
    }
    JsonValue schema = json.atOrEmpty("inputSchema");
    List<Parameter> parameters = new ArrayList<>();
    collect(schema, schema, 0, parameters);
    return new Tool(
        requireNonNullElse(json.text("name"), ""),
        description,
        List.copyOf(parameters),
        hints(json));
  }

  private static Hints hints(JsonValue json) {
    JsonValue readOnly = json.at("annotations", "readOnlyHint");
    JsonValue destructive = json.at("annotations", "destructiveHint");
    boolean claimsReadOnly = readOnly != null && readOnly.isTrue();
    // The protocol gives destructiveHint no meaning on a read-only tool; SDKs fill in its default.
    return new Hints(
        readOnly != null && readOnly.type() == JsonValue.Type.BOOLEAN && !claimsReadOnly,
        destructive != null && destructive.isTrue() && !claimsReadOnly);
  }

  /** Many servers wrap their arguments in one object, or offer a union of argument lists. */
  private static void collect(JsonValue schema, JsonValue root, int depth, List<Parameter> into) {
    JsonValue properties = schema.atOrEmpty("properties");
    boolean wrapper = depth == 0 && properties.size() == 1;
    for (JsonValue.Member member : properties.members()) {
      if (into.size() == MAX_PARAMETERS) {
        return;
      }
      JsonValue property = resolve(member.value(), root);
      into.add(parameter(member.name(), property));
      if (wrapper) {
        collect(property, root, depth + 1, into);
      }
    }
    if (depth == 0) {
      alternatives(schema).stream()
          .limit(MAX_PARAMETERS)
          .forEach(branch -> collect(resolve(branch, root), root, 1, into));
    }
  }

  private static Parameter parameter(String name, JsonValue property) {
    String description = requireNonNullElse(property.text("description"), "");
    List<JsonValue> branches = alternatives(property);
    branches.add(property);
    branches.add(property.atOrEmpty("items"));
    return new Parameter(
        name,
        Words.ofName(name),
        choices(branches),
        description.substring(0, Math.min(description.length(), MAX_PARAMETER_CHARS)),
        "uri".equals(property.text("format")),
        branches.stream().anyMatch(branch -> "boolean".equals(branch.text("type"))));
  }

  private static JsonValue resolve(JsonValue schema, JsonValue root) {
    String reference = schema.text("$ref");
    return (reference == null || !reference.startsWith("#/") || root.length() > MAX_RESOLVED_BYTES)
        ? schema
        : requireNonNullElse(root.at(reference.substring(2).split("/", -1)), schema);
  }

  private static List<String> choices(List<JsonValue> branches) {
    List<String> choices = new ArrayList<>();
    for (JsonValue branch : branches) {
      choices.addAll(branch.texts("enum"));
      String constant = branch.text("const");
      if (constant != null) {
        choices.add(constant);
      }
    }
    return choices;
  }

  private static List<JsonValue> alternatives(JsonValue schema) {
    List<JsonValue> branches = new ArrayList<>();
    ALTERNATIVES.forEach(key -> schema.atOrEmpty(key).elements().forEach(branches::add));
    return branches;
  }
}
