package io.toolgate.policy;

import static io.toolgate.policy.TestPolicies.allowing;
import static io.toolgate.policy.TestPolicies.call;
import static io.toolgate.policy.TestPolicies.denying;
import static io.toolgate.policy.TestPolicies.verdict;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.json.JsonValue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhichRuleTest {
  private final Policy policy =
      denying(
          """
          hide: ["*secret*", gone]
          all_tools:
            deny_if: [{conditions: [{path: args.force, op: eq, value: true}]}]
            except: [get_units]
          tools:
            get_*: {}
            "*_raw": {require: [{conditions: [{path: args.ok, op: eq, value: true}]}]}
            get_open_raw: {}
            get_secret_key: {}
            delete_*: {action: deny, reason: Ask your coach.}
            delete_draft: {}
            get_Token: {action: deny}
            a/b~c: {}
          """);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          get_steps      | {}             | allow /tools/get_*          | true
          other          | {}             | deny /default               | false
          get_secret_key | {}             | deny /hide/0                | false
          get_SECRET     | {}             | deny /hide/0                | false
          Gone           | {}             | deny /hide/1                | false
          get_raw        | {}             | deny /tools/*_raw/require/0 | true
          get_raw        | {'ok':true}    | allow /tools/*_raw          | true
          get_open_raw   | {}             | allow /tools/get_open_raw   | true
          delete_all     | {}             | deny /tools/delete_*        | true
          delete_draft   | {}             | allow /tools/delete_draft   | true
          get_token      | {}             | deny /tools/get_Token       | false
          get_x_RAW      | {'ok':true}    | deny /tools/*_raw           | false
          get_steps      | {'force':true} | deny /all_tools/deny_if/0   | true
          get_units      | {'force':true} | allow /tools/get_*          | true
          a/b~c          | {}             | allow /tools/a~1b~0c        | true
          """)
  void choosesTheRule(String tool, String arguments, String expected, boolean listed) {
    assertThat(verdict(call(policy, tool, arguments))).isEqualTo(expected);
    assertThat(policy.listsTool(tool, null)).isEqualTo(listed);
  }

  @Test
  void aDenialGivesTheAuthorsReason() {
    assertThat(((Decision.Deny) call(policy, "delete_workout")).reason())
        .isEqualTo("delete_workout is denied. Ask your coach.");
  }

  @Test
  void theStarEntryChecksEveryCallAndAdmitsNone() {
    Policy starred = denying("tools: {ok: {}, '*': {rate_limit: 5/minute}}");
    assertThat(verdict(call(starred, "other"))).isEqualTo("deny /default");
    assertThat(call(starred, "ok").charges())
        .extracting(c -> c.limit().name())
        .containsExactly("/all_tools");
  }

  @ParameterizedTest
  @CsvSource({
    "named, DESTRUCTIVE, allow /tools/named",
    "x, READ, allow /categories/read",
    "x, DESTRUCTIVE, hold /categories/destructive",
    "x, FINANCIAL, deny /categories/financial",
    "x, WRITE, allow /default",
    "x, , deny /categories"
  })
  void categoriesCatchWhatNoNameDoes(String tool, Category category, String expected) {
    Policy sorted =
        allowing(
            "tools: {named: {}}\ncategories: {read: {}, destructive: {action: require_approval}, financial: {action: deny}}");
    assertThat(verdict(sorted.tool(new ToolCall(tool, JsonValue.EMPTY_OBJECT, category))))
        .isEqualTo(expected);
    assertThat(sorted.listsTool(tool, category)).isEqualTo(category != null);
  }

  @ParameterizedTest
  @CsvSource({
    "get_units, ALLOWED",
    "get_steps, CONDITIONAL",
    "delete_x, DENIED",
    "gone, HIDDEN",
    "other, UNLISTED"
  })
  void aToolHasAStandingBeforeItHasArguments(String tool, Standing.Kind kind) {
    assertThat(policy.standing(tool, null).kind()).isEqualTo(kind);
  }

  @Test
  void aRuleLeadsBackToItsLine() {
    Source source = policy.source("/tools/delete_*").orElseThrow();
    assertThat(source.position()).hasToString("p.yaml:12:3");
    assertThat(source.text()).isEqualTo("delete_*: {action: deny, reason: \"Ask your coach.\"}");
  }

  @Test
  void findsOneAmongTenThousandNamesAndPatterns() {
    String[] forms = {"name_%d", "start%d_*", "*_end%d", "same_*_mid%d_*"};
    Policy large =
        denying(
            IntStream.range(0, 10_000)
                .mapToObj(i -> "  '" + forms[i % 4].formatted(i) + "': {}\n")
                .collect(joining("", "tools:\n", "")));
    assertThat(
            Stream.of("name_9996", "start9997_x", "x_end9998", "same_x_mid9999_y", "name_9997")
                .map(tool -> call(large, tool).rule()))
        .containsExactly(
            "/tools/name_9996",
            "/tools/start9997_*",
            "/tools/*_end9998",
            "/tools/same_*_mid9999_*",
            "/default");
  }
}
