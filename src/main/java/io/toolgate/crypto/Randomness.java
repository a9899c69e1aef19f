package io.toolgate.crypto;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Unguessable values. */
public final class Randomness {
  // Made on first use: a generator made while the native image is built would be frozen into it.
  private static volatile @Nullable SecureRandom generator;

  private Randomness() {}

  public static byte[] bytes(int count) {
    SecureRandom random = generator;
    if (random == null) {
      random = new SecureRandom();
      generator = random;
    }
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  /** {@code count} random bytes as URL-safe Base64. */
  public static String token(int count) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes(count));
  }

  public static String hex(int count) {
    return HexFormat.of().formatHex(bytes(count));
  }
}
