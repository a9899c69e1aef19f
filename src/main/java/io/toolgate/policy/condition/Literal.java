package io.toolgate.policy.condition;

import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A single value, in a policy or a call. Values of different types are never equal. */
public sealed interface Literal {
  JsonValue.Type type();

  /** Null for a list, an object, null, or a number with an absurd exponent. */
  static @Nullable Literal of(JsonValue value) {
    return switch (value.type()) {
      case STRING -> new Text(value.asText());
      case BOOLEAN -> new Flag(value.isTrue());
      case NUMBER -> {
        BigDecimal number = Decimal.read(value);
        yield number == null ? null : new Decimal(number);
      }
      case OBJECT, ARRAY, NULL -> null;
    };
  }

  /** A string. */
  record Text(String value) implements Literal {
    @Override
    public JsonValue.Type type() {
      return JsonValue.Type.STRING;
    }

    @Override
    public String toString() {
      return JsonText.quote(value);
    }
  }

  /** An exact number: 1, 1.0 and 1e0 are the same. */
  record Decimal(BigDecimal value) implements Literal {
    /** Beyond the range of a double, and far short of what is costly to calculate with. */
    private static final int MAX_SCALE = 1000;

    public Decimal {
      value = value.stripTrailingZeros();
    }

    /** Null for another type, or a number with an absurd exponent. */
    public static @Nullable BigDecimal read(JsonValue value) {
      BigDecimal number = value.asDecimal();
      return number == null || Math.abs((long) number.scale()) > MAX_SCALE ? null : number;
    }

    @Override
    public JsonValue.Type type() {
      return JsonValue.Type.NUMBER;
    }

    @Override
    public String toString() {
      return value.toPlainString();
    }
  }

  /** True or false. */
  record Flag(boolean value) implements Literal {
    @Override
    public JsonValue.Type type() {
      return JsonValue.Type.BOOLEAN;
    }

    @Override
    public String toString() {
      return String.valueOf(value);
    }
  }
}
