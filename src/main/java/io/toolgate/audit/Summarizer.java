package io.toolgate.audit;

import static java.util.Objects.requireNonNullElse;

import io.toolgate.audit.AuditSummary.Counts;
import io.toolgate.audit.AuditSummary.Minute;
import io.toolgate.audit.AuditSummary.RuleCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Adds up records, which come newest first. */
final class Summarizer {
  private static final long MINUTE_MILLIS = 60_000;
  private static final int MAX_MINUTES = 24 * 60;
  private static final int MAX_RULES = 50_000;
  private static final int SHOWN = 10;

  private record RuleKey(String server, String rule) {}

  private final Instant since;
  private final Instant until;
  private final long firstMinute;
  private final Counts[] minutes;
  private final Map<RuleKey, Counts> rules = new HashMap<>();
  private final List<AuditRecord> refusals = new ArrayList<>();
  private Counts totals = Counts.NONE;
  private long authFailures;
  private long failedCalls;

  Summarizer(Instant since, Instant until) {
    this.since = since;
    this.until = until;
    long lastMinute = (until.toEpochMilli() - 1) / MINUTE_MILLIS;
    firstMinute = Math.max(since.toEpochMilli() / MINUTE_MILLIS, lastMinute - MAX_MINUTES + 1);
    minutes = new Counts[(int) Math.max(0, lastMinute - firstMinute + 1)];
    Arrays.fill(minutes, Counts.NONE);
  }

  void add(AuditRecord record) {
    switch (record.type()) {
      case "decision" -> addDecision(record);
      case "auth_failure" -> authFailures += record.count();
      case "result" -> failedCalls += "ok".equals(record.status()) ? 0 : 1;
      default -> {}
    }
  }

  private void addDecision(AuditRecord record) {
    Counts counts = countsOf(record);
    totals = totals.plus(counts);
    long minute = record.timeMillis() / MINUTE_MILLIS - firstMinute;
    if (minute >= 0 && minute < minutes.length) {
      minutes[(int) minute] = minutes[(int) minute].plus(counts);
    }
    String rule = record.rule();
    if (rule != null) {
      var key = new RuleKey(requireNonNullElse(record.server(), ""), rule);
      if (rules.size() < MAX_RULES || rules.containsKey(key)) {
        rules.merge(key, counts, Counts::plus);
      }
    }
    if (counts.allowed() + counts.shadowed() == 0 && refusals.size() < SHOWN) {
      refusals.add(record);
    }
  }

  private static Counts countsOf(AuditRecord record) {
    long count = record.count();
    String outcome = requireNonNullElse(record.outcome(), "");
    if (outcome.equals("allowed")) {
      return new Counts(count, 0, 0, 0, 0);
    }
    if (record.shadow()) {
      return new Counts(0, 0, 0, 0, count);
    }
    return switch (outcome) {
      case "limited" -> new Counts(0, 0, count, 0, 0);
      case "held" -> new Counts(0, 0, 0, count, 0);
      default -> new Counts(0, count, 0, 0, 0);
    };
  }

  AuditSummary summary() {
    List<Minute> series =
        IntStream.range(0, minutes.length)
            .mapToObj(
                i ->
                    new Minute(Instant.ofEpochMilli((firstMinute + i) * MINUTE_MILLIS), minutes[i]))
            .toList();
    return new AuditSummary(
        since,
        until,
        totals,
        authFailures,
        failedCalls,
        series,
        top(Counts::total),
        top(Counts::shadowed),
        List.copyOf(refusals));
  }

  private List<RuleCounts> top(ToLongFunction<Counts> measure) {
    return rules.entrySet().stream()
        .filter(entry -> measure.applyAsLong(entry.getValue()) > 0)
        .map(
            entry ->
                new RuleCounts(entry.getKey().server(), entry.getKey().rule(), entry.getValue()))
        .sorted(
            Comparator.comparingLong((RuleCounts rule) -> -measure.applyAsLong(rule.counts()))
                .thenComparing(RuleCounts::server)
                .thenComparing(RuleCounts::rule))
        .limit(SHOWN)
        .toList();
  }
}
