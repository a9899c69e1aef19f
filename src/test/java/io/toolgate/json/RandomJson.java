package io.toolgate.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.testing.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded trees full of awkward characters, and the many ways to spell each. */
final class RandomJson {
  private static final List<String> PIECES =
      List.of(
          "a", "b", "u", "\"", "\\", "/", "{", "}", "[", "]", ",", ":", " ", "\n", "\0", "é", "€",
          "😀");
  private static final List<String> LITERALS =
      List.of("true", "false", "null", "0", "-1", "9007199254740993", "0.1", "-2.5E+30");

  private final Random random;

  RandomJson(long seed) {
    random = new Random(seed);
  }

  ObjectNode object(int depth) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int i = random.nextInt(5); i > 0; i--) {
      object.set(text(), tree(depth - 1));
    }
    return object;
  }

  JsonNode tree(int depth) {
    return switch (random.nextInt(depth > 0 ? 4 : 2)) {
      case 0 -> Json.parse(pick(LITERALS));
      case 1 -> JsonNodeFactory.instance.textNode(text());
      case 2 -> object(depth);
      default -> {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (int i = random.nextInt(4); i > 0; i--) {
          array.add(tree(depth - 1));
        }
        yield array;
      }
    };
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(5); i > 0; i--) {
      text.append(pick(PIECES));
    }
    return text.toString();
  }

  /** The tree with random spacing, escapes and key order. */
  String spell(JsonNode node) {
    List<String> parts = new ArrayList<>();
    String core;
    if (node.isObject()) {
      node.properties()
          .forEach(
              m -> parts.add(space() + spell(m.getKey()) + space() + ":" + spell(m.getValue())));
      Collections.shuffle(parts, random);
      core = "{" + String.join(",", parts) + space() + "}";
    } else if (node.isArray()) {
      node.forEach(element -> parts.add(spell(element)));
      core = "[" + String.join(",", parts) + space() + "]";
    } else {
      core = node.isTextual() ? spell(node.asText()) : node.toString();
    }
    return space() + core + space();
  }

  String spell(String text) {
    StringBuilder spelled = new StringBuilder("\"");
    for (int point : text.codePoints().toArray()) {
      String plain = Json.string(Character.toString(point));
      if (random.nextInt(3) > 0) {
        spelled.append(plain, 1, plain.length() - 1);
      } else {
        for (char unit : Character.toChars(point)) {
          spelled.append("\\u%04x".formatted((int) unit));
        }
      }
    }
    return spelled.append('"').toString();
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  private String space() {
    return pick(List.of("", "", "", " ", "\r\n", "\t"));
  }
}
