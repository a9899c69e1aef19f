package io.toolgate.policy;

import java.time.Duration;
import java.util.Set;

/**
 * Holds the calls that set off its clause.
 *
 * @param approvers the groups that may decide; empty for any approver
 * @param digest changes whenever the entry that the rule is in does
 */
public record ApprovalRule(Clause when, Duration timeout, Set<String> approvers, String digest) {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(15);
}
