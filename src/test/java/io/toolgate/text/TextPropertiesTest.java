package io.toolgate.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TextPropertiesTest {
  @Property(seed = "1", tries = 300)
  void aFormattedDurationReadsBack(
      @ForAll @IntRange(max = 99_999) int count, @ForAll @IntRange(max = 4) int unit) {
    long[] unitMillis = {1, 1000, 60_000, 3_600_000, 86_400_000};
    Duration duration = Duration.ofMillis(count * unitMillis[unit]);

    assertThat(Durations.parse(Durations.format(duration))).contains(duration);
  }

  @Property(seed = "2", tries = 300)
  void aPrintableLineHoldsNoControlOrFormatCharacter(@ForAll String text) {
    assertThat(Printable.line(text)).doesNotContainPattern("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
  }

  @Example
  void everyCharacterFoldsLikeItsOtherCases() {
    for (int point = 0; point <= Character.MAX_CODE_POINT; point++) {
      for (int other : new int[] {Character.toUpperCase(point), Character.toLowerCase(point)}) {
        if (other != point) {
          assertThat(CaseFold.fold(Character.toString(other)))
              .as("U+%04X and U+%04X", point, other)
              .isEqualTo(CaseFold.fold(Character.toString(point)));
        }
      }
    }
  }
}
