package io.toolgate.policy.match;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values whose key may stand at a given place in a text, in time that does not depend on
 * how many there are. Only hashes are kept, so the caller must check what it is handed. Flat arrays
 * stay in the processor's cache, where the nodes of a trie would not.
 */
final class PieceTable<T> {
  /** A longer key is known by this many of its characters. */
  private static final int MAX_LENGTH = 63;

  private final int direction;
  private final int[] hashes;
  private final List<@Nullable Chain<T>> slots;
  private long lengths;
  private long firstCharacters;

  private record Chain<T>(T value, @Nullable Chain<T> next) {}

  /** With {@code backwards}, keys and texts are read from their last character to their first. */
  PieceTable(int capacity, boolean backwards) {
    direction = backwards ? -1 : 1;
    hashes = new int[Integer.highestOneBit(capacity + 1) * 4];
    slots = new ArrayList<>(Collections.nCopies(hashes.length, null));
  }

  void add(String key, T value) {
    int length = Math.min(key.length(), MAX_LENGTH);
    int start = direction > 0 ? 0 : key.length() - 1;
    int hash = 1;
    for (int i = 0; i < length; i++) {
      hash = extend(hash, key.charAt(start + i * direction));
    }
    lengths |= 1L << length;
    firstCharacters |= length == 0 ? -1 : bit(key.charAt(start));
    int slot = slot(hash);
    hashes[slot] = hash;
    slots.set(slot, new Chain<>(value, slots.get(slot)));
  }

  boolean isEmpty() {
    return lengths == 0;
  }

  /** Hands over the values of every key that {@code text} spells from {@code start} on. */
  void find(String text, int start, Consumer<T> found) {
    if (!text.isEmpty() && (firstCharacters & bit(text.charAt(start))) == 0) {
      return;
    }
    int hash = 1;
    int at = start;
    for (long ahead = lengths; ahead != 0; ahead >>>= 1) {
      if ((ahead & 1) != 0) {
        report(slot(hash), found);
      }
      if (at < 0 || at >= text.length()) {
        return;
      }
      hash = extend(hash, text.charAt(at));
      at += direction;
    }
  }

  private void report(int slot, Consumer<T> found) {
    for (Chain<T> link = hashes[slot] == 0 ? null : slots.get(slot);
        link != null;
        link = link.next()) {
      found.accept(link.value());
    }
  }

  /** Where the hash is, or else the free slot that it would take. */
  private int slot(int hash) {
    int slot = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(hashes.length - 1);
    while (hashes[slot] != 0 && hashes[slot] != hash) {
      slot = (slot + 1) & (hashes.length - 1);
    }
    return slot;
  }

  /** Always odd, so that zero can mark a free slot. */
  private static int extend(int hash, char next) {
    return hash * 0x01000193 + 2 * next;
  }

  private static long bit(char character) {
    return 1L << (character % Long.SIZE);
  }
}
