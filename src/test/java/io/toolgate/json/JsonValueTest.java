package io.toolgate.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.toolgate.testing.Json;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonValueTest {
  @Test
  void aDottedKeyIsNotAPath() {
    JsonValue value = json("{'a.b':'dotted','a':{'b':'nested'}}");

    assertThat(value.text("a.b")).isEqualTo("dotted");
    assertThat(value.text("a", "b")).isEqualTo("nested");
  }

  @Test
  void whatIsMissingOrOfAnotherTypeIsNull() {
    JsonValue value = json("{'ab':1,'list':['x']}");

    assertThat(value.get("a")).isNull();
    assertThat(value.get("abc")).isNull();
    assertThat(value.get("AB")).isNull();
    assertThat(value.text("ab")).isNull();
    assertThat(value.at("list", "x")).isNull();
    assertThat(json("'1'").asDecimal()).isNull();
    assertThat(json("1e99999999999").asDecimal()).isNull();
  }

  @Test
  void membersArePickedOnlyWhereThereAreNoOthers() {
    String[] names = {"a", "ab", "c"};

    assertThat(json("{ 'c' : [1, {'x':2}], '\\u0061':null }").only(names))
        .containsExactly(json("null"), null, json("[1, {'x':2}]"));
    assertThat(json("{}").only(names)).containsExactly(null, null, null);
    for (String other : List.of("{'a':1,'A':2}", "{'abc':1}", "{'':1}", "['a']", "'a'")) {
      assertThat(json(other).only(names)).as(other).isNull();
    }
  }

  @Test
  void wholeNumbersAreExactOnBothSidesOfWhatALongHolds() {
    for (int digits = 1; digits <= 22; digits++) {
      for (String number : List.of("9".repeat(digits), "-" + "9".repeat(digits), "0", "10.0")) {
        assertThat(json(number).asDecimal()).isEqualTo(new BigDecimal(number));
      }
    }
  }

  @Test
  void anEditKeepsEveryOtherByte() {
    JsonValue value = json("{ 'n' : 1.50 , 'a':{'b':1} }");

    assertThat(JsonEdit.set(value, json("2"), "a", "b"))
        .isEqualTo(json("{ 'n' : 1.50 , 'a':{'b':2} }"));
    assertThat(JsonEdit.set(json("{}"), json("2"), "a", "b")).isEqualTo(json("{'a':{'b':2}}"));
    assertThat(JsonEdit.array(List.of(value.get("n"), value.get("a"))))
        .isEqualTo(json("[1.50,{'b':1}]"));
  }

  @Test
  void onlyAPartOfAValueCanBeReplacedInIt() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JsonEdit.replace(json("[1]"), json("1"), json("2")));
  }

  @Test
  void theCanonicalFormDropsNamedMembersAtTheTopOnly() {
    JsonValue value = json("{'b':{'_meta':1}, '_meta':2, 'a':9007199254740993}");

    assertThat(new String(CanonicalJson.bytes(value, "_meta"), UTF_8))
        .isEqualTo(Json.quoted("{'a':9007199254740993,'b':{'_meta':1}}"));
  }

  @Test
  void aFoldedMemberStillCountsToItsLastByte() {
    String large = "{'a':'" + "x".repeat(10_000);

    assertThat(CanonicalJson.digest(json(large + "1'}")))
        .isNotEqualTo(CanonicalJson.digest(json(large + "2'}")));
  }

  private static JsonValue json(String singleQuoted) {
    return JsonValue.of(Json.quoted(singleQuoted));
  }
}
