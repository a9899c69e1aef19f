package io.toolgate.policy.match;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the keys that start at a given place in a text, in time that depends only on the text. */
final class Trie<T> {
  private final Branch<T> root = new Branch<>();
  private final int direction;

  private Trie(int direction) {
    this.direction = direction;
  }

  static <T> Trie<T> forwards() {
    return new Trie<>(1);
  }

  /** Reads keys and texts from their last character to their first. */
  static <T> Trie<T> backwards() {
    return new Trie<>(-1);
  }

  void add(String key, T value) {
    Branch<T> branch = root;
    for (int i = 0; i < key.length(); i++) {
      branch = branch.grow(key.charAt(direction > 0 ? i : key.length() - 1 - i));
    }
    if (branch.values == null) {
      branch.values = new ArrayList<>(1);
    }
    branch.values.add(value);
  }

  boolean isEmpty() {
    return root.labels.isEmpty() && root.values == null;
  }

  /** Hands over the values of every key that {@code text} spells from {@code start} on. */
  void find(String text, int start, Consumer<T> found) {
    Branch<T> branch = root;
    for (int at = start; branch != null; at += direction) {
      List<T> values = branch.values;
      for (int i = 0; values != null && i < values.size(); i++) {
        found.accept(values.get(i));
      }
      branch = at >= 0 && at < text.length() ? branch.child(text.charAt(at)) : null;
    }
  }

  private static final class Branch<T> {
    private String labels = "";
    private final List<Branch<T>> children = new ArrayList<>(0);
    private @Nullable List<T> values;

    @Nullable Branch<T> child(char label) {
      for (int i = 0; i < labels.length(); i++) {
        if (labels.charAt(i) == label) {
          return children.get(i);
        }
      }
      return null;
    }

    Branch<T> grow(char label) {
      Branch<T> child = child(label);
      if (child == null) {
        child = new Branch<>();
        labels += label;
        children.add(child);
      }
      return child;
    }
  }
}
