package io.toolgate.policy.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegexTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(?i)\u1c80",
        "(?si:\\x{0001C88})",
        "(?i)\\Q\u1c84\\E",
        "(?i)\\\u1c81",
        "(?i)[\\x80-\\x{10ffff}]",
        "(?i)[^a-\u4e2d]"
      })
  void refusesWhatTheLibraryWouldCompileForever(String expression) {
    assertThatThrownBy(() -> new Regex(expression)).hasMessageContaining("U+1C80 to U+1C88");
  }

  /** The first has every other character, so it shows if a newer JDK adds such a letter. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(?i)[\\x00-\\x{1c7f}\\x{1c89}-\\x{10ffff}]",
        "(?i)[^\\x00-\\x7f]",
        "(?i)A-\u4e2d",
        "(?i)[b\\-\u4e2d]",
        "[\\x80-\\x{10ffff}]"
      })
  void takesTheirNeighbours(String expression) {
    assertThat(new Regex(expression).judge("\u1c80a-\u4e2d")).isEqualTo(Comparisons.reading(true));
  }
}
