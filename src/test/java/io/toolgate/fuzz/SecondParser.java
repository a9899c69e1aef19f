package io.toolgate.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.toolgate.json.JsonValue;
import io.toolgate.json.MalformedJsonException;
import io.toolgate.json.StrictJson;
import jakarta.json.Json;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON with Eclipse Parsson, which shares no code with the gateway's reader or Jackson. */
final class SecondParser {
  /** A number as it is spelled. */
  record Numeral(String text) {}

  private static final JsonParserFactory PARSERS = Json.createParserFactory(Map.of());

  private SecondParser() {}

  /** Maps, lists, strings, numerals, booleans and nulls. Fails on whatever is ambiguous. */
  static @Nullable Object read(byte[] bytes) {
    String text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new AssertionError("not UTF-8", e);
    }
    try (JsonParser parser = PARSERS.createParser(new StringReader(text))) {
      Object value = value(parser, parser.next());
      assertFalse(parser.hasNext(), "text after the value");
      return value;
    }
  }

  /** The same as {@link #read} if the gateway takes the bytes for a JSON object, and else null. */
  static @Nullable Map<?, ?> readIfStrictObject(byte[] bytes) {
    try {
      return StrictJson.parse(bytes).isObject() ? (Map<?, ?>) read(bytes) : null;
    } catch (MalformedJsonException refused) {
      return null;
    }
  }

  /** What the gateway's own accessors see, in the form that {@link #read} gives. */
  static @Nullable Object tree(@Nullable JsonValue value) {
    if (value == null) {
      return null;
    }
    return switch (value.type()) {
      case OBJECT -> {
        Map<String, Object> members = new LinkedHashMap<>();
        for (JsonValue.Member member : value.members()) {
          assertEquals(member.value(), value.get(member.name()));
          members.put(member.name(), tree(member.value()));
        }
        assertEquals(members.size(), value.size());
        yield members;
      }
      case ARRAY -> {
        List<Object> elements = new ArrayList<>();
        value.elements().forEach(element -> elements.add(tree(element)));
        assertEquals(elements.size(), value.size());
        yield elements;
      }
      case STRING -> value.asText();
      case NUMBER -> new Numeral(value.asText());
      case BOOLEAN -> value.isTrue();
      case NULL -> null;
    };
  }

  /** The same meaning in other bytes: keys in reverse order, more spacing, all text escaped. */
  static JsonValue respelled(@Nullable Object tree) {
    return JsonValue.of(spell(tree));
  }

  private static String spell(@Nullable Object tree) {
    if (tree instanceof Map<?, ?> object) {
      List<String> members = new ArrayList<>();
      object.forEach((key, value) -> members.add(spell(key) + " : " + spell(value)));
      Collections.reverse(members);
      return "{ " + String.join(" ,\n", members) + " }";
    } else if (tree instanceof List<?> array) {
      return array.stream().map(SecondParser::spell).collect(joining(" ,\t", "[ ", " ]"));
    } else if (tree instanceof String text) {
      return text.chars()
          .mapToObj(unit -> "\\u" + Integer.toHexString(0x10000 | unit).substring(1))
          .collect(joining("", "\"", "\""));
    }
    return tree instanceof Numeral number ? number.text() : String.valueOf(tree);
  }

  private static @Nullable Object value(JsonParser parser, JsonParser.Event event) {
    return switch (event) {
      case START_OBJECT -> {
        Map<String, Object> members = new LinkedHashMap<>();
        while (parser.next() != JsonParser.Event.END_OBJECT) {
          String key = text(parser);
          assertFalse(members.containsKey(key), "a repeated key");
          members.put(key, value(parser, parser.next()));
        }
        yield members;
      }
      case START_ARRAY -> {
        List<Object> elements = new ArrayList<>();
        for (var next = parser.next(); next != JsonParser.Event.END_ARRAY; next = parser.next()) {
          elements.add(value(parser, next));
        }
        yield elements;
      }
      case VALUE_STRING -> text(parser);
      case VALUE_NUMBER -> new Numeral(parser.getString());
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      case VALUE_NULL -> null;
      default -> throw new AssertionError(event);
    };
  }

  private static String text(JsonParser parser) {
    String text = parser.getString();
    assertTrue(UTF_8.newEncoder().canEncode(text), "a lone surrogate");
    return text;
  }
}
