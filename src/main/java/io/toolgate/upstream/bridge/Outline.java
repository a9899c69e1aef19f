package io.toolgate.upstream.bridge;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.mcp.Revisions;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The few values of a server's message that say where it belongs, and where in its bytes they are,
 * so that they can be replaced without holding the rest.
 */
final class Outline {
  private static final int MAX_FIELD_CHARS = 4096;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          // Python writes NaN. Whether that is acceptable is for the client to say.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_FIELD_CHARS)
                  .maxNumberLength(MAX_FIELD_CHARS)
                  .build())
          .build();

  enum Field {
    ID,
    METHOD,
    ERROR_CODE,
    PROGRESS_TOKEN,
    REQUEST_ID,
    SUBSCRIPTION_ID
  }

  record Span(JsonValue value, long start, long end) {}

  private enum Place {
    MESSAGE,
    PARAMS,
    RESULT,
    ERROR,
    META
  }

  private final Map<Field, Span> spans = new EnumMap<>(Field.class);
  private boolean response;
  private boolean intact;

  private Outline() {}

  /** Reads bytes that begin with an opening brace. What precedes any damage is still reported. */
  static Outline of(InputStream json) throws IOException {
    Outline outline = new Outline();
    try (JsonParser parser = JSON.createParser(json)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        outline.readObject(parser, Place.MESSAGE);
        outline.intact = parser.nextToken() == null;
      }
    } catch (JsonParseException | StreamConstraintsException | CharConversionException e) {
      outline.intact = false;
    }
    return outline;
  }

  @Nullable Span span(Field field) {
    return spans.get(field);
  }

  boolean isResponse() {
    return response && !spans.containsKey(Field.METHOD);
  }

  boolean isIntact() {
    return intact;
  }

  private void readObject(JsonParser parser, Place place) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      Place inner = inner(place, name);
      Field field = field(place, name);
      response |= inner == Place.RESULT || inner == Place.ERROR;
      if (inner != null && token == JsonToken.START_OBJECT) {
        readObject(parser, inner);
      } else if (field != null && (token == JsonToken.VALUE_STRING || token.isNumeric())) {
        keep(parser, field);
      } else {
        parser.skipChildren();
      }
    }
  }

  private void keep(JsonParser parser, Field field) throws IOException {
    long start = parser.currentTokenLocation().getByteOffset();
    String text = parser.getText();
    boolean string = parser.currentToken() == JsonToken.VALUE_STRING;
    long end = string ? parser.currentLocation().getByteOffset() : start + text.length();
    if (start < 0 || spans.containsKey(field) || (!string && parser.isNaN())) {
      throw new JsonParseException(parser, "ambiguous " + field);
    }
    try {
      spans.put(field, new Span(string ? JsonText.value(text) : JsonValue.of(text), start, end));
    } catch (IllegalArgumentException notStrictJson) {
      throw new JsonParseException(parser, "unreadable " + field, notStrictJson);
    }
  }

  private static @Nullable Place inner(Place place, String name) {
    return switch (place) {
      case MESSAGE ->
          switch (name) {
            case "params" -> Place.PARAMS;
            case "result" -> Place.RESULT;
            case "error" -> Place.ERROR;
            default -> null;
          };
      case PARAMS, RESULT -> name.equals("_meta") ? Place.META : null;
      case ERROR, META -> null;
    };
  }

  private static @Nullable Field field(Place place, String name) {
    return switch (name) {
      case "id" -> place == Place.MESSAGE ? Field.ID : null;
      case "method" -> place == Place.MESSAGE ? Field.METHOD : null;
      case "code" -> place == Place.ERROR ? Field.ERROR_CODE : null;
      case "progressToken" -> place == Place.PARAMS ? Field.PROGRESS_TOKEN : null;
      case "requestId" -> place == Place.PARAMS ? Field.REQUEST_ID : null;
      case Revisions.SUBSCRIPTION_KEY -> place == Place.META ? Field.SUBSCRIPTION_ID : null;
      default -> null;
    };
  }
}
