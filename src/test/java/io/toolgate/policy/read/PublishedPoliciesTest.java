package io.toolgate.policy.read;

import static io.toolgate.policy.TestPolicies.call;
import static io.toolgate.policy.TestPolicies.verdict;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.toolgate.document.InvalidFileException;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Limit;
import io.toolgate.policy.Policy;
import io.toolgate.testing.Prerequisites;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PolicyLayer's published policies mean here what their authors meant. */
class PublishedPoliciesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          hosted-read-allow.json        | download_workout | {} | allow
          hosted-read-allow.json        | other            | {} | deny
          hosted-destructive-hide.json  | delete_project   | {} | deny
          hosted-docs-shape.json        | create_charge    | {} | allow
          hosted-financial-deny-if.json | create_refund    | {} | deny
          hosted-write-limit.json       | policies.create  | {} | allow, 1 of 30 calls per minute for each identity
          hosted-shell.json             | execute_command  | {'command':'git status'} | allow
          hosted-shell.json             | execute_command  | {'command':'ls ; id'} | deny
          hosted-shell.json             | execute_command  | {'command':'make'} | deny
          intercept-default-deny.yaml   | read_file        | {} | allow, 1 of 60 calls per UTC minute for this server
          intercept-default-deny.yaml   | other            | {} | deny
          intercept-github.yaml         | list_webhooks    | {} | deny
          intercept-github.yaml         | delete_repository | {} | deny
          intercept-github.yaml         | create_issue     | {} | allow, 1 of 5 calls per UTC hour for this server, 1 of 60 calls per UTC minute for this server
          intercept-stripe-spend.yaml   | create_charge    | {'amount':50001,'currency':'usd'} | deny
          intercept-stripe-spend.yaml   | create_charge    | {'amount':5,'currency':'gbp'} | deny
          intercept-stripe-spend.yaml   | create_charge    | {'amount':0.99,'currency':'eur'} | allow, 1 of 60 calls per UTC minute for this server, 0.99 of 1000000 per UTC day for this server
          intercept-pr-stripe-strict-action-allow.yaml | retrieve_balance | {} | allow, 1 of 10 calls per UTC minute for this server
          intercept-pr-stripe-strict-action-allow.yaml | create_refund | {} | deny
          """)
  void decides(String file, String tool, String arguments, String expected) {
    Decision decision = call(read(file), tool, arguments);
    String charges =
        decision.charges().stream()
            .map(
                charge -> ", " + Limit.tokens(charge.amount()) + " of " + charge.limit().describe())
            .collect(joining());
    assertThat(verdict(decision).replaceFirst(" .*", "") + charges).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "intercept-pr-supabase-when.yaml, when, deny_if",
    "intercept-later-homepage.partial.yaml, spend_limit, increment_from"
  })
  void refusesOnlyTheUndocumentedKeyAndShowsWhatToWrite(String file, String key, String instead) {
    Path path = Prerequisites.shared("policies/" + file);
    assertThat(
            catchThrowableOfType(InvalidFileException.class, () -> Policies.read(path)).problems())
        .isNotEmpty()
        .allSatisfy(problem -> assertThat(problem.render()).contains("`" + key + "`", instead));
  }

  private static Policy read(String file) {
    return Policies.read(Prerequisites.shared("policies/" + file));
  }
}
