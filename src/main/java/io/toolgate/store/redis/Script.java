package io.toolgate.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A Lua script, joined from the prelude and the named files under {@code toolgate/redis}. */
record Script(String source, String sha1) {

  static Script load(String... parts) {
    StringBuilder source = new StringBuilder(read("prelude"));
    for (String part : parts) {
      source.append(read(part));
    }
    return new Script(source.toString(), sha1(source.toString()));
  }

  private static String read(String part) {
    String name = "/toolgate/redis/" + part + ".lua";
    try (InputStream in = requireNonNull(Script.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** How Redis names a script; nothing relies on it for security. */
  private static String sha1(String source) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-1", e);
    }
  }
}
