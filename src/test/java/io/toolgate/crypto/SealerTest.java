package io.toolgate.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SealerTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final Instant EXPIRY = NOW.plusSeconds(60);
  private static final String SEALED_BY_FORMAT_1 =
      "ATOwZkw3-rrsLqQZmd-VwZvqhQPMcy8Vh-dZ_zJ_TkcdvCKFM0sdQOFgG067MqjOZC0";

  private final Sealer sealer = sealer("first key");

  @Property(seed = "1", tries = 100)
  void opensWhatItSealed(@ForAll String value, @ForAll String context) {
    String token = sealer.seal(value, context, EXPIRY);

    assertThat(token).matches("[A-Za-z0-9_-]+");
    assertThat(sealer.open(token, context, NOW)).contains(new Sealer.Opened(value, EXPIRY));
    assertThat(sealer.open(token, context + "x", NOW)).isEmpty();
  }

  @Property(seed = "2", tries = 200)
  void opensNothingInvented(@ForAll String token) {
    assertThat(open(sealer, token)).isEmpty();
  }

  @Example
  void opensATokenOfTheFirstFormat() {
    assertThat(open(sealer, SEALED_BY_FORMAT_1)).contains("value");
  }

  @Example
  void refusesEveryChangedBitAndEveryCut() {
    byte[] bytes = Base64.getUrlDecoder().decode(seal(sealer));
    Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      byte[] changed = bytes.clone();
      changed[bit / 8] ^= (byte) (1 << (bit % 8));
      assertThat(open(sealer, encoder.encodeToString(changed))).isEmpty();
      assertThat(open(sealer, encoder.encodeToString(Arrays.copyOf(bytes, bit / 8)))).isEmpty();
    }
  }

  @Example
  void aTokenHasOneSpelling() {
    String token = seal(sealer);
    String padded = Base64.getUrlEncoder().encodeToString(Base64.getUrlDecoder().decode(token));

    assertThat(padded).isNotEqualTo(token);
    assertThat(open(sealer, padded)).isEmpty();
  }

  @Example
  void hidesTheValueAndNeverRepeats() {
    assertThat(new String(Base64.getUrlDecoder().decode(seal(sealer)), UTF_8))
        .doesNotContain("value");
    assertThat(seal(sealer)).isNotEqualTo(seal(sealer));
  }

  @Example
  void expiresOnTheInstant() {
    assertThat(sealer.open(seal(sealer), "context", EXPIRY.minusMillis(1))).isPresent();
    assertThat(sealer.open(seal(sealer), "context", EXPIRY)).isEmpty();
  }

  @Example
  void theFirstKeySealsAndAllOpen() {
    Sealer rotated = sealer("second key", "first key");

    assertThat(open(rotated, seal(sealer))).isPresent();
    assertThat(open(sealer("second key"), seal(rotated))).isPresent();
    assertThat(open(sealer, seal(rotated))).isEmpty();
  }

  private static Sealer sealer(String... keys) {
    return new Sealer(List.of(keys).stream().map(key -> key.getBytes(UTF_8)).toList());
  }

  private static String seal(Sealer sealer) {
    return sealer.seal("value", "context", EXPIRY);
  }

  private static Optional<String> open(Sealer sealer, String token) {
    return sealer.open(token, "context", NOW).map(Sealer.Opened::value);
  }
}
