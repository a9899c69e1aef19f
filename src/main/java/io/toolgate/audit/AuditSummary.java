package io.toolgate.audit;

import java.time.Instant;
import java.util.List;

/**
 * What the log says about a span of time. Coalesced records count as the events they stand for.
 *
 * @param perMinute every minute of the span, oldest first, also empty ones; at most the last day
 * @param failedCalls results with any status but {@code ok}
 * @param busiestRules the rules that decided most, busiest first
 * @param shadowRules the rules that would have stopped most in shadow mode, busiest first
 * @param recentRefusals the last decisions that stopped a call, newest first
 */
public record AuditSummary(
    Instant since,
    Instant until,
    Counts totals,
    long authFailures,
    long failedCalls,
    List<Minute> perMinute,
    List<RuleCounts> busiestRules,
    List<RuleCounts> shadowRules,
    List<AuditRecord> recentRefusals) {

  /**
   * Decisions by what became of the call. Each is counted once.
   *
   * @param shadowed calls that ran in shadow mode, and would have been denied, limited or held
   */
  public record Counts(long allowed, long denied, long limited, long held, long shadowed) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0);

    public long total() {
      return allowed + denied + limited + held + shadowed;
    }

    Counts plus(Counts other) {
      return new Counts(
          allowed + other.allowed,
          denied + other.denied,
          limited + other.limited,
          held + other.held,
          shadowed + other.shadowed);
    }
  }

  /** The decisions of the minute that begins at {@code start}. */
  public record Minute(Instant start, Counts counts) {}

  /** The decisions of one rule of one server's policy. */
  public record RuleCounts(String server, String rule, Counts counts) {}
}
