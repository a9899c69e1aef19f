package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.admin.Running;
import io.toolgate.audit.AuditReader;
import io.toolgate.audit.AuditSummary;
import io.toolgate.text.Durations;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Totals, a series for the chart, and the busiest rules, from the audit log. */
@Path("/api/v1/overview")
@Produces(MediaType.APPLICATION_JSON)
public class OverviewResource {
  private static final List<Duration> SPANS =
      List.of(Duration.ofMinutes(15), Duration.ofHours(1), Duration.ofHours(6), Duration.ofDays(1));

  private final Map<Duration, SharedWork<AuditSummary>> summaries = new ConcurrentHashMap<>();
  private final Running running;

  OverviewResource(Running running) {
    this.running = running;
  }

  @GET
  public CompletionStage<String> overview(RoutingContext request) {
    Duration span =
        Query.read(request, "span")
            .parsed(
                "span", "15m, 1h, 6h or 24h", text -> Durations.parse(text).filter(SPANS::contains))
            .orElse(Duration.ofHours(1));
    AuditReader reader = AuditReader.ofData(running.backend().dataFolder());
    Future<AuditSummary> summary =
        summaries
            .computeIfAbsent(span, unused -> new SharedWork<>(InstantSource.system()))
            .get(() -> request.vertx().executeBlocking(() -> summarize(reader, span), false));
    return Answers.when(summary.map(OverviewResource::describe));
  }

  private static AuditSummary summarize(AuditReader reader, Duration span) {
    Instant now = Instant.now();
    return reader.summarize(
        now.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60).minus(span), now.plusMillis(1));
  }

  private static ObjectNode describe(AuditSummary summary) {
    ObjectNode answer =
        Answers.object()
            .put("since", summary.since().toString())
            .put("until", summary.until().toString())
            .put("authFailures", summary.authFailures())
            .put("failedCalls", summary.failedCalls());
    putCounts(answer.putObject("totals"), summary.totals());
    putRules(answer.putArray("busiestRules"), summary.busiestRules());
    putRules(answer.putArray("shadowRules"), summary.shadowRules());
    ArrayNode minutes = answer.putArray("minutes");
    for (AuditSummary.Minute minute : summary.perMinute()) {
      putCounts(minutes.addObject().put("start", minute.start().toString()), minute.counts());
    }
    return answer;
  }

  private static void putRules(ArrayNode target, List<AuditSummary.RuleCounts> rules) {
    for (AuditSummary.RuleCounts rule : rules) {
      putCounts(
          target.addObject().put("server", rule.server()).put("rule", rule.rule()), rule.counts());
    }
  }

  private static void putCounts(ObjectNode target, AuditSummary.Counts counts) {
    target
        .put("allowed", counts.allowed())
        .put("denied", counts.denied())
        .put("limited", counts.limited())
        .put("held", counts.held())
        .put("shadowed", counts.shadowed());
  }
}
