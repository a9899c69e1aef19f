package io.toolgate.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrictJsonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "{",
        "[1,]",
        "{\"a\":1,}",
        "{a:1}",
        "{'a':1}",
        "[1 2]",
        "{\"a\" 1}",
        "/**/1",
        "1//",
        "NaN",
        "Infinity",
        "01",
        "+1",
        ".5",
        "1.",
        "1e",
        "0x1",
        "True",
        "nul",
        "1x",
        "\"a\nb\"",
        "\"\\x41\"",
        "\"\\u12\"",
        "\"\\",
        "\f1",
        "{}]",
        "\"a\"\"b\""
      })
  void refusesWhatOnlyLenientParsersRead(String text) {
    assertRefused(text.getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\ud800", "\\udc00", "\\ud800x", "\\ud800\\u0041", "\\udc00\\ud800"})
  void refusesALoneSurrogateInAValueOrAKey(String escapes) {
    assertRefused(("\"" + escapes + "\"").getBytes(UTF_8)).hasMessageContaining("surrogate");
    assertRefused(("{\"" + escapes + "\":1}").getBytes(UTF_8)).hasMessageContaining("surrogate");
  }

  @Test
  void anEscapedBackslashStartsNoEscape() {
    assertThat(JsonValue.of("\"\\\\ud800\"").asText()).isEqualTo("\\ud800");
  }

  @ParameterizedTest
  @ValueSource(strings = {"80", "c0af", "e080af", "f08080af", "eda080", "f4908080", "e282", "ff"})
  void refusesBadUtf8(String hex) {
    assertRefused(HexFormat.of().parseHex("22" + hex + "22")).hasMessageContaining("UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void refusesOtherEncodings(String charset) {
    assertRefused("{\"a\":1}".getBytes(Charset.forName(charset))).hasMessageContaining("UTF-8");
  }

  @Test
  void namesTheCause() {
    assertRefused("\uFEFF{}".getBytes(UTF_8)).hasMessageContaining("byte-order mark");
    assertRefused("{} {}".getBytes(UTF_8)).hasMessageContaining("second JSON document");
    assertRefused("{\"a\":".getBytes(UTF_8)).hasMessageContaining("ends too early");
    assertRefused("9".repeat(1001).getBytes(UTF_8)).hasMessageContaining("1,000 digits");
  }

  @Test
  void neverQuotesAValue() {
    assertRefused("{\"password\": hunter2}".getBytes(UTF_8)).hasMessageNotContaining("hunter2");
  }

  @Test
  void allowsExactlyTheStatedDepth() {
    assertThat(JsonValue.of("[".repeat(128) + "]".repeat(128)).size()).isEqualTo(1);
    assertRefused(("[".repeat(129) + "]".repeat(129)).getBytes(UTF_8)).hasMessageContaining("128");
  }

  @Test
  void boundsTheKeysOfOpenObjectsButNotOfClosedOnes() {
    String wide = objectWithKeys(60_000);

    assertThat(JsonValue.of("[" + wide + "," + wide + "]").size()).isEqualTo(2);
    assertRefused(objectWithKeys(100_001).getBytes(UTF_8)).hasMessageContaining("100,000 keys");
  }

  @Test
  void readsAStringPastJacksonsOwnLimit() {
    assertThat(JsonValue.of("\"" + "a".repeat(20_000_001) + "\"").length()).isEqualTo(20_000_003);
  }

  private static String objectWithKeys(int count) {
    return IntStream.range(0, count)
        .mapToObj("\"k%d\":0"::formatted)
        .collect(joining(",", "{", "}"));
  }

  private static AbstractThrowableAssert<?, ?> assertRefused(byte[] bytes) {
    return assertThatThrownBy(() -> StrictJson.parse(bytes))
        .isInstanceOf(MalformedJsonException.class);
  }
}
