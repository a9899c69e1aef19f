package io.toolgate.dryrun;

import io.toolgate.policy.Explanation;
import io.toolgate.policy.Rules;
import io.toolgate.policy.Source;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What became of a simulated request.
 *
 * @param rule the decision's rule, or the limit that refused
 * @param reason empty if the request was allowed
 * @param rules the grant that served the request; null if it was refused before any was asked
 */
public record Result(
    Outcome outcome, String rule, String reason, Explanation explanation, @Nullable Rules rules) {

  /** Where a rule of the grant that served the request is written. */
  public Optional<Source> source(String pointer) {
    return rules == null ? Optional.empty() : rules.source(pointer);
  }
}
