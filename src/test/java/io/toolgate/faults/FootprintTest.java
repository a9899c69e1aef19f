package io.toolgate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class FootprintTest {
  @Test
  void aWarmUpAndASawtoothAreFlat() {
    assertThat(growth(s -> s < 100 ? 500 * s : 50_000 + s % 10 * 2000, s -> 80 + s % 7)).isEmpty();
  }

  @Test
  void aLeakOfMemoryIsGrowth() {
    assertThat(growth(s -> 50_000 + 30 * s, s -> 80)).singleElement().asString().contains("memory");
  }

  @Test
  void aLeakOfDescriptorsIsGrowth() {
    assertThat(growth(s -> 50_000, s -> 80 + s / 10))
        .singleElement()
        .asString()
        .contains("descriptors");
  }

  @Test
  void noSamplesDoNotPass() {
    assertThat(new Footprint().growth()).isNotEmpty();
  }

  private static List<String> growth(LongUnaryOperator kib, LongUnaryOperator descriptors) {
    Footprint footprint = new Footprint();
    for (long second = 0; second < 600; second++) {
      footprint.add(
          new Footprint.Sample(second, kib.applyAsLong(second), descriptors.applyAsLong(second)));
    }
    return footprint.growth();
  }
}
