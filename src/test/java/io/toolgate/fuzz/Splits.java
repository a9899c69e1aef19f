package io.toolgate.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Ways in which the same bytes may arrive. */
final class Splits {
  private Splits() {}

  /** Byte by byte, in small pieces, and in two halves. Each piece is a copy. */
  static List<List<byte[]>> of(byte[] bytes) {
    return List.of(
        pieces(bytes, 1),
        pieces(bytes, 2 + bytes.length % 11),
        pieces(bytes, 1 + bytes.length / 2));
  }

  static List<byte[]> pieces(byte[] bytes, int size) {
    List<byte[]> pieces = new ArrayList<>();
    for (int at = 0; at < bytes.length; at += size) {
      pieces.add(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + size)));
    }
    return pieces;
  }
}
