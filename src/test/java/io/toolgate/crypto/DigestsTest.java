package io.toolgate.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DigestsTest {
  @Test
  void matchesThePublishedVectors() {
    assertThat(Digests.sha256Hex("abc"))
        .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assertThat(Hmac.signHex("Jefe".getBytes(UTF_8), "what do ya want for nothing?".getBytes(UTF_8)))
        .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
  }

  @Test
  void randomTokensAreUrlSafeAndDiffer() {
    assertThat(Randomness.token(32)).matches("[\\w-]{43}").isNotEqualTo(Randomness.token(32));
    assertThat(Randomness.hex(8)).matches("[0-9a-f]{16}");
  }
}
