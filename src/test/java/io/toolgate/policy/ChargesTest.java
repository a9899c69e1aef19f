package io.toolgate.policy;

import static io.toolgate.policy.TestPolicies.call;
import static io.toolgate.policy.TestPolicies.denying;
import static io.toolgate.policy.TestPolicies.verdict;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChargesTest {
  private final Policy spending =
      denying("tools: {t: {limits: [{max: 100, window: day, increment_from: args.n}]}}");

  @ParameterizedTest
  @CsvSource({
    "0.99, 990000",
    "0, 0",
    "-0.0, 0",
    "1e-9, 1",
    "1.0000001, 1000001",
    "2e3, 2000000000"
  })
  void amountsAreMillionthsRoundedUp(String amount, long millionths) {
    assertThat(call(spending, "t", "{'n':" + amount + "}").charges())
        .extracting(Charge::amount)
        .containsExactly(millionths);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'n':null}",
        "{'n':-1}",
        "{'n':'5'}",
        "{'n':[5]}",
        "{'n':1e30}",
        "{'n':1e999999999}",
        "{'n':1e-999999999}",
        "{'n':1,'N':900}"
      })
  void aDoubtfulAmountIsRefused(String arguments) {
    assertThat(verdict(call(spending, "t", arguments))).isEqualTo("deny /tools/t/limits/0");
  }

  @Test
  void aListIsChargedByItsSumAndNoElementMayBeNegative() {
    Policy policy =
        denying("tools: {t: {limits: [{max: 100, window: day, increment_from: 'args.n[*]'}]}}");
    assertThat(call(policy, "t", "{'n':[1,2.5]}").charges().get(0).amount()).isEqualTo(3_500_000);
    assertThat(call(policy, "t", "{'n':[9,-8]}")).isInstanceOf(Decision.Deny.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rate_limit: 10/minute                                      | 10 calls per minute for each session
          rate_limit: {max: 10, window: 3599}                        | 10 calls per 3599 seconds for each session
          rate_limit: 1/hour                                         | 1 call per hour for each identity
          limits: [{max: 2.5, window: 90s, increment_from: args.n}]  | 2.5 per 90 seconds for each identity
          limits: [{max: 9, window: 10m, scope: grant}]              | 9 calls per 10 minutes for each identity
          limits: [{max: 9, window: day, scope: global, reset: calendar}] | 9 calls per UTC day across all servers
          rules: [{rate_limit: 5/minute}]                            | 5 calls per UTC minute for this server
          rules: [{conditions: [{path: state.t.c, op: lt, value: 5}], state: {counter: c, window: hour}}] | 4 calls per UTC hour for this server
          """)
  void eachSpellingHasItsDefaults(String entry, String described) {
    assertThat(
            call(denying("tools: {t: {" + entry + "}}"), "t", "{'n':1}")
                .charges()
                .get(0)
                .limit()
                .describe())
        .isEqualTo(described);
  }

  @Test
  void theToolsOfAPatternShareABucket() {
    Policy policy = denying("tools: {get_*: {rate_limit: 5/minute}}");
    assertThat(call(policy, "get_a").charges())
        .isEqualTo(call(policy, "get_b").charges())
        .hasSize(1);
  }

  @Test
  void aBucketThatTwoRulesNameIsChargedOnceWithTheLargerAmount() {
    Policy policy =
        denying(
            """
            all_tools: {limits: [{counter: c, max: 9, window: day, increment_from: args.a}]}
            tools: {t: {limits: [{counter: c, max: 9, window: day, increment_from: args.b}]}}
            """);
    assertThat(call(policy, "t", "{'a':3,'b':2}").charges())
        .extracting(Charge::amount)
        .containsExactly(3_000_000L);
  }

  @Test
  void aCounterThatOneToolSpendsFromIsSpendForAll() {
    Policy policy =
        denying(
            """
            tools:
              one: {limits: [{counter: c, max: 9, window: 60, scope: server}]}
              bulk: {limits: [{counter: c, max: 9, window: 60, scope: server, increment_from: count(args.a)}]}
            """);
    assertThat(call(policy, "one").charges().get(0).limit().spend()).isTrue();
  }

  @Test
  void interceptCountersOfTheSameNameBelongToTheirTools() {
    String rule =
        "{rules: [{conditions: [{path: state.%s.n, op: lte, value: 5}], state: {counter: n, window: day}}]}";
    Policy policy =
        denying("tools: {a: " + rule.formatted("a") + ", b: " + rule.formatted("b") + "}");
    assertThat(call(policy, "a").charges().get(0).limit().name())
        .isNotEqualTo(call(policy, "b").charges().get(0).limit().name());
  }
}
