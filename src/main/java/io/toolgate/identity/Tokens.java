package io.toolgate.identity;

import io.toolgate.crypto.Digests;
import io.toolgate.crypto.Randomness;
import org.jspecify.annotations.Nullable;

/** Bearer tokens of our own. They are random and long, so a plain hash keeps them safe. */
public final class Tokens {
  private static final String SCHEME = "Bearer ";

  private Tokens() {}

  /** 256 random bits, behind a prefix that secret scanners can look for. */
  public static String generate() {
    return "tg_" + Randomness.token(32);
  }

  public static String hash(String token) {
    return Digests.sha256Hex(token);
  }

  /** The token in an Authorization header, or null if it holds none. */
  public static @Nullable String fromHeader(@Nullable String authorization) {
    if (authorization == null
        || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return null;
    }
    String token = authorization.substring(SCHEME.length()).strip();
    return token.isEmpty() ? null : token;
  }
}
