package io.toolgate.document;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value in a YAML or JSON document, with aliases and merge keys already resolved. */
public sealed interface Node {
  Position position();

  /** What this is, for a message: "a list", "the text `alow`". */
  String describe();

  /** True for {@code null}, {@code ~} and a key with nothing after it. */
  default boolean isNull() {
    return this instanceof Scalar scalar && scalar.kind() == Kind.NULL;
  }

  /** A key of a mapping, where it was written, and its value. */
  record Entry(String key, Position position, Node value) {}

  /** Distinct keys and their values, in the order of the file. */
  record Mapping(Position position, Map<String, Entry> byKey) implements Node {
    public Mapping {
      byKey = Collections.unmodifiableMap(byKey);
    }

    public Collection<Entry> entries() {
      return byKey.values();
    }

    public @Nullable Node get(String key) {
      Entry entry = byKey.get(key);
      return entry == null ? null : entry.value();
    }

    public boolean has(String key) {
      return byKey.containsKey(key);
    }

    @Override
    public String describe() {
      return "a mapping";
    }
  }

  /** A list. */
  record Sequence(Position position, List<Node> items) implements Node {
    public Sequence {
      items = List.copyOf(items);
    }

    @Override
    public String describe() {
      return "a list";
    }
  }

  /** A scalar's type under YAML 1.2, where {@code no} and {@code 2026-01-01} are text. */
  enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    NULL
  }

  /** A single value. {@code text} is as written, so numbers lose no digits. */
  record Scalar(Position position, Kind kind, String text, boolean quoted) implements Node {
    /** The exact value of a {@link Kind#NUMBER}. */
    public BigDecimal decimal() {
      return new BigDecimal(text);
    }

    /** The value of a {@link Kind#BOOLEAN}. */
    public boolean isTrue() {
      return text.equalsIgnoreCase("true");
    }

    /**
     * True for unquoted text that older YAML readers take for a boolean or a number ({@code no},
     * {@code 010}, {@code 1_000}). Where any type is allowed, the author must say which was meant.
     */
    public boolean isAmbiguous() {
      return kind == Kind.TEXT && !quoted && Scalars.isAmbiguous(text);
    }

    @Override
    public String describe() {
      return switch (kind) {
        case TEXT -> "the text " + Scalars.quote(text);
        case NUMBER -> "the number " + text;
        case BOOLEAN -> Scalars.quote(text);
        case NULL -> "no value";
      };
    }
  }
}
