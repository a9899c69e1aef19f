package io.toolgate.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class FieldsTest {
  private enum Action {
    DENY,
    REQUIRE_APPROVAL
  }

  private final Problems problems = new Problems();

  @Test
  void forgivesSpellingsThatMeanOneThing() {
    Fields fields =
        fields("max: '10'\naction: Require-Approval\nflag: Yes\nwait: 1.2E+2\nnames: one\nok:\n");
    assertThat(fields.integer("max", 1, 100)).isEqualTo(10);
    assertThat(fields.choice("action", Action.values())).isEqualTo(Action.REQUIRE_APPROVAL);
    assertThat(fields.bool("flag", false)).isTrue();
    assertThat(fields.duration("wait")).hasMinutes(2);
    assertThat(fields.texts("names")).containsExactly("one");
    assertThat(fields.entries("ok")).isEmpty();
    fields.rejectUnknown();
    assertThat(problems.all()).isEmpty();
  }

  @Test
  void reportsEveryProblemInFileOrder() {
    Fields fields = fields("acton: deny\naction: dney\nmax: 1,500\ncount: 1.5\n");
    fields.integer("count", 1, 9);
    fields.decimal("max");
    fields.choice("action", Action.values());
    fields.rejectUnknown();
    assertThatThrownBy(problems::throwIfErrors)
        .hasMessage(
            """
            f:1:1: unknown key `acton`
              hint: did you mean `action`?
            f:2:9: unknown action `dney`
              hint: did you mean `deny`?
            f:3:6: `max` needs a number, but has the text `1,500`
              hint: write it like 1500 or 0.25: no unit, leading zero or thousands separator
            f:4:8: `count` needs a whole number, but has the number 1.5
              hint: it may be from 1 to 9\
            """);
  }

  @Test
  void keepsEscapesOutOfTheTerminal() {
    fields("\"a\\e[2J\\nb\": 1").rejectUnknown();
    assertThat(problems.all().get(0).render()).contains("`a\\u001B[2J\\nb`");
  }

  private Fields fields(String text) {
    return Fields.of(Documents.parse("f", text.getBytes(UTF_8)), "file", problems);
  }
}
