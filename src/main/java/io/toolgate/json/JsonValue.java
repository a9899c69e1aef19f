package io.toolgate.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A value inside a validated document. It is a view on the original bytes: nothing is built until
 * it is asked for, and each look-up is a scan, so a hostile document cannot swell into a tree.
 */
public final class JsonValue {
  public enum Type {
    OBJECT,
    ARRAY,
    STRING,
    NUMBER,
    BOOLEAN,
    NULL
  }

  public record Member(String name, JsonValue value) {}

  public static final JsonValue EMPTY_OBJECT = new JsonValue(new byte[] {'{', '}'}, 0, 2);

  final byte[] bytes;
  final int start;
  final int end;

  private final LargeValues large;

  JsonValue(byte[] bytes, int start, int end) {
    this(bytes, start, end, LargeValues.NONE);
  }

  JsonValue(byte[] bytes, int start, int end, LargeValues large) {
    this.large = large;
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  /** Parses JSON that the program wrote itself; outside text goes through {@link StrictJson}. */
  public static JsonValue of(String json) {
    return of(json.getBytes(UTF_8));
  }

  /** The same from UTF-8, which it keeps. */
  public static JsonValue of(byte[] json) {
    try {
      return StrictJson.parseFromServer(json);
    } catch (MalformedJsonException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  public Type type() {
    return switch (bytes[start]) {
      case '{' -> Type.OBJECT;
      case '[' -> Type.ARRAY;
      case '"' -> Type.STRING;
      case 't', 'f' -> Type.BOOLEAN;
      case 'n' -> Type.NULL;
      default -> Type.NUMBER;
    };
  }

  public boolean isObject() {
    return bytes[start] == '{';
  }

  public boolean isArray() {
    return bytes[start] == '[';
  }

  public boolean isString() {
    return bytes[start] == '"';
  }

  public boolean isNumber() {
    return type() == Type.NUMBER;
  }

  public boolean isNull() {
    return bytes[start] == 'n';
  }

  public boolean isTrue() {
    return bytes[start] == 't';
  }

  /** The member with exactly this name; null if there is none or this is no object. */
  public @Nullable JsonValue get(String name) {
    if (!isObject()) {
      return null;
    }
    int at = ByteSteps.separators(bytes, start + 1);
    while (bytes[at] != '}') {
      int keyEnd = ByteSteps.string(bytes, at);
      int valueStart = ByteSteps.separators(bytes, keyEnd);
      int valueEnd = after(valueStart);
      if (ByteSteps.textEquals(bytes, at, keyEnd, name)) {
        return new JsonValue(bytes, valueStart, valueEnd, large);
      }
      at = ByteSteps.separators(bytes, valueEnd);
    }
    return null;
  }

  /**
   * The values of the members with these names, in the names' order, found without decoding a name.
   * Null if this is no object, or has any other member.
   */
  public @Nullable JsonValue @Nullable [] only(String[] names) {
    if (!isObject()) {
      return null;
    }
    @Nullable JsonValue[] values = new JsonValue[names.length];
    int at = ByteSteps.separators(bytes, start + 1);
    while (bytes[at] != '}') {
      int keyEnd = ByteSteps.string(bytes, at);
      int index = 0;
      while (!ByteSteps.textEquals(bytes, at, keyEnd, names[index])) {
        if (++index == names.length) {
          return null;
        }
      }
      int valueStart = ByteSteps.separators(bytes, keyEnd);
      int valueEnd = after(valueStart);
      values[index] = new JsonValue(bytes, valueStart, valueEnd, large);
      at = ByteSteps.separators(bytes, valueEnd);
    }
    return values;
  }

  /** The position after the value that begins at {@code at}, which is inside this one. */
  int after(int at) {
    int known = large.endOf(at);
    return known > 0 ? known : ByteSteps.value(bytes, at);
  }

  /** Follows member names downwards; null if one is missing. */
  public @Nullable JsonValue at(String... path) {
    JsonValue value = this;
    for (int i = 0; value != null && i < path.length; i++) {
      value = value.get(path[i]);
    }
    return value;
  }

  /** As {@link #at}, where a missing value has no members and no elements. */
  public JsonValue atOrEmpty(String... path) {
    JsonValue value = at(path);
    return value == null ? EMPTY_OBJECT : value;
  }

  /** The elements of the array at {@code path}, each {@link #asText}; none if there is no array. */
  public List<String> texts(String... path) {
    List<String> texts = new ArrayList<>();
    atOrEmpty(path).elements().forEach(element -> texts.add(element.asText()));
    return List.copyOf(texts);
  }

  /** The string at {@code path}; null if it is missing or of another type. */
  public @Nullable String text(String... path) {
    JsonValue value = at(path);
    return value != null && value.isString() ? value.asText() : null;
  }

  /** An object's members in their order; none for other types. */
  public Iterable<Member> members() {
    return !isObject()
        ? List.of()
        : () ->
            new Children<Member>() {
              @Override
              public Member next() {
                String name = nextValue().asText();
                return new Member(name, nextValue());
              }
            };
  }

  /** An array's elements; none for other types. */
  public Iterable<JsonValue> elements() {
    return !isArray()
        ? List.of()
        : () ->
            new Children<JsonValue>() {
              @Override
              public JsonValue next() {
                return nextValue();
              }
            };
  }

  /**
   * Whether a string in this value, at any depth, passes the test. It is one pass over the bytes.
   *
   * @param withNames whether the names of members are tested too
   */
  public boolean anyString(boolean withNames, Predicate<String> test) {
    for (int at = start, next; at < end; at = next) {
      next = bytes[at] == '"' ? after(at) : at + 1;
      if (bytes[at] == '"'
          && (withNames || next == end || bytes[ByteSteps.whitespace(bytes, next)] != ':')
          && test.test(ByteSteps.text(bytes, at, next))) {
        return true;
      }
    }
    return false;
  }

  /** How many members or elements there are; 0 for other types. */
  public int size() {
    if (!isObject() && !isArray()) {
      return 0;
    }
    int values = 0;
    for (int at = ByteSteps.separators(bytes, start + 1); at < end - 1; values++) {
      at = ByteSteps.separators(bytes, after(at));
    }
    return isObject() ? values / 2 : values;
  }

  /** A string's decoded text; for other types, their JSON. */
  public String asText() {
    return isString() ? ByteSteps.text(bytes, start, end) : toString();
  }

  /** The exact number; null for other types, and for an exponent beyond 32 bits. */
  public @Nullable BigDecimal asDecimal() {
    long whole = ByteSteps.smallWhole(bytes, start, end);
    if (whole >= 0) {
      return BigDecimal.valueOf(whole);
    }
    try {
      return isNumber() ? new BigDecimal(toString()) : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** The length of the original JSON in bytes. */
  public int length() {
    return end - start;
  }

  /** A copy of the original JSON. */
  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  /** The original JSON without a copy, for hashing. */
  public ByteBuffer asByteBuffer() {
    return ByteBuffer.wrap(bytes, start, length());
  }

  /** Copies the original JSON, {@link #length} bytes, into {@code target}. */
  public void copyTo(byte[] target, int offset) {
    System.arraycopy(bytes, start, target, offset, length());
  }

  /** The same value on bytes of its own, so that keeping it does not keep the whole document. */
  public JsonValue detached() {
    return length() == bytes.length ? this : new JsonValue(toBytes(), 0, length());
  }

  /** The original JSON. */
  @Override
  public String toString() {
    return new String(bytes, start, length(), UTF_8);
  }

  /** Equal when spelled the same; {@link CanonicalJson} compares by meaning. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JsonValue that
        && Arrays.equals(bytes, start, end, that.bytes, that.start, that.end);
  }

  @Override
  public int hashCode() {
    return asByteBuffer().hashCode();
  }

  private abstract class Children<T> implements Iterator<T> {
    private int at = ByteSteps.separators(bytes, start + 1);

    @Override
    public boolean hasNext() {
      return at < end - 1;
    }

    JsonValue nextValue() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      JsonValue value = new JsonValue(bytes, at, after(at), large);
      at = ByteSteps.separators(bytes, value.end);
      return value;
    }
  }
}
