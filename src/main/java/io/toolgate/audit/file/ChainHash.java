package io.toolgate.audit.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.crypto.Digests;
import io.toolgate.crypto.Hmac;
import java.security.MessageDigest;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Links a record to the one before it: SHA-256, or HMAC-SHA256 under a key, of the previous hash
 * followed by the record's bytes up to its {@code hash} member. An instance serves one thread.
 */
public sealed interface ChainHash {
  /** The length of what ends every record and is not hashed: the hash member and the brace. */
  int SUFFIX_BYTES = ",\"hash\":\"\"}".length() + 64;

  static ChainHash of(@Nullable String key) {
    if (key == null) {
      return new Plain(Digests.newSha256());
    }
    byte[] bytes = key.getBytes(UTF_8);
    String id = Hmac.signHex(bytes, "toolgate audit key id".getBytes(UTF_8)).substring(0, 8);
    return new Keyed(Hmac.newMac(bytes), id);
  }

  byte[] link(byte[] previous, byte[] record, int offset, int length);

  /** Tells keys apart without giving them away; null for a plain chain. */
  @Nullable String keyId();

  /** A chain that anyone can recompute. */
  record Plain(MessageDigest digest) implements ChainHash {
    @Override
    public byte[] link(byte[] previous, byte[] record, int offset, int length) {
      digest.update(previous);
      digest.update(record, offset, length);
      return digest.digest();
    }

    @Override
    public @Nullable String keyId() {
      return null;
    }
  }

  /** A chain that only the key's holders can recompute. */
  record Keyed(Mac mac, String keyId) implements ChainHash {
    @Override
    public byte[] link(byte[] previous, byte[] record, int offset, int length) {
      mac.update(previous);
      mac.update(record, offset, length);
      return mac.doFinal();
    }
  }
}
