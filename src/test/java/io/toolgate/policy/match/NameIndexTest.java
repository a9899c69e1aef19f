package io.toolgate.policy.match;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class NameIndexTest {
  /** One word is longer than the part of a piece that the index keeps. */
  private static final List<String> WORDS = List.of("a", "b", "ab", "_", "\u00e9", "x".repeat(70));

  @Property(tries = 300, seed = "7", shrinking = ShrinkingMode.OFF)
  void findsWhatTryingEveryPatternWould(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, String> patterns = new HashMap<>();
    for (int i = random.nextInt(30); i > 0; i--) {
      String pattern =
          text(random) + "*" + text(random) + (random.nextBoolean() ? "*" + text(random) : "");
      patterns.put(pattern, pattern);
    }
    NameIndex<String> index = new NameIndex<>(patterns);
    for (int i = 0; i < 20; i++) {
      String name = text(random) + text(random) + text(random);
      assertThat(index.find(name).matches())
          .containsExactlyInAnyOrderElementsOf(
              patterns.keySet().stream()
                  .filter(pattern -> name.matches(pattern.replace("*", ".*")))
                  .toList());
    }
  }

  private static String text(Random random) {
    return random.ints(random.nextInt(3), 0, WORDS.size()).mapToObj(WORDS::get).collect(joining());
  }
}
