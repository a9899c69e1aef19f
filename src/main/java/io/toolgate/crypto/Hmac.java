package io.toolgate.crypto;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256. */
public final class Hmac {
  private Hmac() {}

  /** A reusable instance, for one thread. */
  public static Mac newMac(byte[] key) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has HMAC-SHA256", e);
    }
  }

  public static byte[] sign(byte[] key, byte[] message) {
    return newMac(key).doFinal(message);
  }

  public static String signHex(byte[] key, byte[] message) {
    return HexFormat.of().formatHex(sign(key, message));
  }
}
