package io.toolgate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampsTest {
  @Property(seed = "1", tries = 500)
  void agreesWithTheJdk(@ForAll @LongRange(min = 0, max = 253_402_300_799_999L) long millis) {
    String text = Timestamps.format(millis);

    assertThat(Instant.parse(text).toEpochMilli()).isEqualTo(millis);
    assertThat(Timestamps.parse(text)).isEqualTo(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"02-30T09:30:01", "12-01T24:30:01", "12-01T09:60:01", "12-01T09:30:60"})
  void aTimeThatDoesNotExistIsInvalid(String middle) {
    assertThat(Timestamps.parse("2026-" + middle + ".000Z")).isEqualTo(Timestamps.INVALID);
  }
}
