package io.toolgate.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  @ParameterizedTest
  @CsvSource({"60,PT1M", "250ms,PT0.25S", "1.5h,PT90M", "2 Hours,PT2H", "day,PT24H", "10m,PT10M"})
  void readsDurations(String text, Duration expected) {
    assertThat(Durations.parse(text)).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "-1", "1e3", "10x", "1h30m", "9999999999d", "1."})
  void refusesWhatIsNoDuration(String text) {
    assertThat(Durations.parse(text)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"AMOUNT,amount", "paramſ,params", "\u212Aey,key", "ﬁle,file", "ıd,id", "İd,id"})
  void foldsAsALenientServerWould(String spelling, String plain) {
    assertThat(CaseFold.fold(spelling)).isEqualTo(plain);
  }

  @Test
  void spellsOutWhatWouldHideOrActOnATerminal() {
    String tag = Character.toString(0xE0041);
    String override = Character.toString(0x202E);

    assertThat(Printable.line("a\n\u001b[2J" + override + tag + " é😀"))
        .isEqualTo("a\\n\\u001B[2J\\u202E\\u{E0041} é😀");
    assertThat(Printable.line("abcdef", 3)).isEqualTo("abc...");
    assertThat(Printable.line("abc", 3)).isEqualTo("abc");
  }

  @Test
  void suggestsOnlyWhatIsClose() {
    List<String> actions = List.of("allow", "deny", "require_approval");

    assertThat(Suggestions.closest("alow", actions)).contains("allow");
    assertThat(Suggestions.closest("DENY", actions)).contains("deny");
    assertThat(Suggestions.closest("dney", actions)).contains("deny");
    assertThat(Suggestions.closest("block", actions)).isEmpty();
  }

  @Test
  void alignsColumnsAndKeepsEachRowOnOneLine() {
    assertThat(new Table("TOOL", "CALLS").row("a\nlong", 3).row("b", null))
        .hasToString("TOOL     CALLS\na\\nlong  3\nb        -\n");
  }

  @Test
  void coloursOnlyWhenEnabled() {
    assertThat(new Ansi(true).red("no")).isEqualTo("\u001b[31mno\u001b[0m");
    assertThat(new Ansi(false).red("no")).isEqualTo("no");
  }
}
