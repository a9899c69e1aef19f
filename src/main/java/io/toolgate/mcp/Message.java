package io.toolgate.mcp;

import io.toolgate.json.JsonValue;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One JSON-RPC message that {@link MessageReader} accepted, with the bytes it was read from.
 *
 * @param method empty for a response
 * @param params an empty object if there are none
 * @param arguments a call's; an empty object if there are none
 * @param subject the tool or prompt name, URI or task id that the method acts on
 * @param revision what the message names in its {@code _meta}
 */
@SuppressWarnings("ArrayRecordComponent") // A copy of up to 16 MiB is what this avoids.
public record Message(
    byte[] bytes,
    JsonValue json,
    Kind kind,
    @Nullable JsonValue id,
    String method,
    JsonValue params,
    JsonValue arguments,
    @Nullable String subject,
    @Nullable String revision) {
  public enum Kind {
    REQUEST,
    NOTIFICATION,
    RESPONSE
  }

  /** A message that the program wrote or edited itself. */
  public static Message of(JsonValue json) {
    try {
      return MessageReader.read(json.toBytes());
    } catch (MalformedMessageException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  public static Message of(String json) {
    return of(JsonValue.of(json));
  }

  public boolean isRequest() {
    return kind == Kind.REQUEST;
  }

  public boolean is(String method) {
    return this.method.equals(method);
  }

  /**
   * Such a message stands alone, outside any session, whichever revision it names. Whether that one
   * is modern is for {@link Revisions#isModern} to say.
   */
  public boolean namesRevision() {
    return revision != null;
  }

  public @Nullable JsonValue progressToken() {
    JsonValue token = params.at("_meta", "progressToken");
    return token != null && (token.isString() || token.isNumber()) ? token : null;
  }

  /** Equal for ids that are the same value however they are spelled; 7 and "7" differ. */
  public static String idKey(JsonValue id) {
    String text = id.asText();
    if (id.isString()) {
      return '"' + text;
    }
    BigDecimal number = isDigits(text) ? null : id.asDecimal();
    return number == null || number.scale() < -100 || number.scale() > 100
        ? text
        : number.stripTrailingZeros().toPlainString();
  }

  /** A loop, since every call in a session comes here. */
  private static boolean isDigits(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) < '0' || text.charAt(at) > '9') {
        return false;
      }
    }
    return true;
  }

  /** Whether a response's id stands for a request's. Some servers echo 7 as "7", or the reverse. */
  public static boolean echoes(JsonValue given, JsonValue asked) {
    return given.equals(asked)
        || idKey(given).equals(idKey(asked))
        || otherIdKey(given).equals(idKey(asked));
  }

  /** As {@link #echoes}, and allowing that JavaScript servers round an id above 2^53. */
  public static boolean mayAnswer(JsonValue given, JsonValue asked) {
    return echoes(given, asked)
        || (given.isNumber()
            && asked.isNumber()
            && Double.compare(
                    Double.parseDouble(given.asText()), Double.parseDouble(asked.asText()))
                == 0);
  }

  /** The {@link #idKey} of this id in the other type: that of "7" for 7, and that of 7 for "7". */
  public static String otherIdKey(JsonValue id) {
    String text = id.asText();
    return (id.isString() && text.matches("-?[0-9]+")) ? text : '"' + text;
  }

  /** Leaves out the contents, which may hold secrets. */
  @Override
  public String toString() {
    return kind + " " + method;
  }
}
