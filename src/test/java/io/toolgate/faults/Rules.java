package io.toolgate.faults;

import java.time.Duration;
import java.util.List;

/** The policy under test, and its limits as the checks know them. */
final class Rules {
  static final List<String> IDENTITIES = List.of("ann", "ben");
  static final int LARGEST_PAYMENT = 100;
  static final String NEEDS_APPROVAL = "refund";

  /** A limit on one tool. It counts calls, or with {@code spend} their amounts. */
  record Limit(String tool, int max, Duration window, boolean spend, boolean perIdentity) {
    private String yaml() {
      return "limits: [{counter: %s, max: %d, window: %d, scope: %s%s}]"
          .formatted(
              tool,
              max,
              window.toSeconds(),
              perIdentity ? "identity" : "server",
              spend ? ", increment_from: args.amount" : "");
    }
  }

  static final Limit RATE = new Limit("search", 5, Duration.ofSeconds(3), false, true);

  /** Refills during a run, so that there are fresh spends for a crash to lose. */
  static final Limit ROLLING_CAP = new Limit("pay", 400, Duration.ofSeconds(8), true, false);

  /** Is used up before the first fault, and must stay so. */
  static final Limit DAILY_CAP = new Limit("donate", 500, Duration.ofDays(1), true, true);

  static final List<Limit> LIMITS = List.of(RATE, ROLLING_CAP, DAILY_CAP);

  private Rules() {}

  /** Each edition denies an {@code export} that the one before it allowed. */
  static String policy(int edition) {
    return """
        version: "1"
        default: deny
        tools:
          read: {}
          download: {}
          write: {rate_limit: {max: 1000000000, window: 3600, scope: server}}
          search: {%s}
          pay: {%s, deny_if: [{conditions: [{path: args.amount, op: gt, value: %d}]}]}
          donate: {%s}
          refund: {action: require_approval, approval_timeout: 30s}
          export: {deny_if: [{conditions: [{path: args.amount, op: lt, value: %d}]}]}
          "wip*": {}
          wipe: {action: deny}
        """
        .formatted(RATE.yaml(), ROLLING_CAP.yaml(), LARGEST_PAYMENT, DAILY_CAP.yaml(), edition);
  }
}
