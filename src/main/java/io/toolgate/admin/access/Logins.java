package io.toolgate.admin.access;

import io.toolgate.crypto.Digests;
import io.toolgate.crypto.Randomness;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The console's logins. Each is found only by its cookie and its CSRF token together: a browser
 * sends a cookie to every port of a host, and an agent may be listening on one of them.
 */
final class Logins {
  static final Duration LIFETIME = Duration.ofHours(12);
  static final int MAX_PER_TOKEN = 32;

  record Credentials(String cookie, String csrfToken) {
    private String digest() {
      return Digests.sha256Hex(Digests.sha256Hex(cookie) + csrfToken);
    }
  }

  private record Login(String tokenHash, Instant expiry) {}

  private final Map<String, Login> oldestFirst = new LinkedHashMap<>();
  private final InstantSource time;

  Logins(InstantSource time) {
    this.time = time;
  }

  /** Past the bound, the same token's oldest login ends, so that nobody can log another out. */
  synchronized Credentials open(String tokenHash) {
    Instant now = time.instant();
    oldestFirst.values().removeIf(login -> !login.expiry().isAfter(now));
    List<Login> own =
        oldestFirst.values().stream().filter(login -> login.tokenHash().equals(tokenHash)).toList();
    if (own.size() >= MAX_PER_TOKEN) {
      oldestFirst.values().remove(own.get(0));
    }
    var credentials = new Credentials(Randomness.token(32), Randomness.token(32));
    oldestFirst.put(credentials.digest(), new Login(tokenHash, now.plus(LIFETIME)));
    return credentials;
  }

  /** The hash of the admin token that logged in. It may have been revoked since. */
  synchronized Optional<String> tokenHash(Credentials credentials) {
    return Optional.ofNullable(oldestFirst.get(credentials.digest()))
        .filter(login -> login.expiry().isAfter(time.instant()))
        .map(Login::tokenHash);
  }

  synchronized void close(Credentials credentials) {
    oldestFirst.remove(credentials.digest());
  }
}
