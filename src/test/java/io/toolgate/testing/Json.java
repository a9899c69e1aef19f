package io.toolgate.testing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;

/** JSON for tests. It uses Jackson's tree, so that the product's reader never checks itself. */
public final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private Json() {}

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("not JSON: " + text, e);
    }
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** Turns {@code {'a':1}} into {@code {"a":1}}, which keeps one-line literals readable. */
  public static String quoted(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  /** The JSON string literal for any text. */
  public static String string(String text) {
    return TextNode.valueOf(text).toString();
  }
}
