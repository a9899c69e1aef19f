package io.toolgate.cli.audit;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.toolgate.attention.AttentionFile;
import io.toolgate.audit.AuditRecord;
import io.toolgate.audit.AuditSummary;
import io.toolgate.audit.AuditSummary.Counts;
import io.toolgate.audit.AuditSummary.RuleCounts;
import io.toolgate.audit.Timestamps;
import io.toolgate.audit.file.SlotHolder;
import io.toolgate.audit.file.WriterSlot;
import io.toolgate.audit.file.WriterSlot.LiveGateway;
import io.toolgate.cli.support.ExitCode;
import io.toolgate.cli.support.FormatOption;
import io.toolgate.text.Plural;
import io.toolgate.text.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code toolgate status}. */
@Command(
    name = "status",
    description = "Show running gateways, what needs attention, and what they decided.",
    sortOptions = false)
public final class StatusCommand extends LogCommand {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = TimeOption.class,
      description = "Count from this time: 15m, 7d or 2026-01-31 (default: 24h).")
  private @Nullable Instant since;

  @Mixin private FormatOption format;

  @Override
  public Integer call() throws IOException {
    List<Path> places = places();
    List<LiveGateway> gateways = new ArrayList<>();
    for (Path place : places) {
      if (Files.notExists(place)) {
        err()
            .printf(
                "There is no audit log at %s. If a gateway uses another data folder, name it with --data.%n",
                place);
      }
      gateways.addAll(WriterSlot.gateways(place));
    }
    Instant until = Instant.now().plusMillis(1);
    AuditSummary summary =
        reader(places).summarize(since == null ? until.minus(Duration.ofDays(1)) : since, until);
    if (format.json()) {
      printJson(json(gateways, summary));
    } else {
      printGateways(gateways);
      if (!gateways.isEmpty()) {
        AttentionText.print(AttentionText.concernsOf(gateways), gateways, out());
      }
      printSummary(summary);
    }
    return ExitCode.OK;
  }

  private void printGateways(List<LiveGateway> gateways) {
    if (gateways.isEmpty()) {
      out().println("No gateway is running.");
      return;
    }
    var table = new Table("PID", "VERSION", "STARTED", "AGENTS", "ADMIN", "SERVERS");
    for (LiveGateway live : gateways) {
      SlotHolder gateway = live.holder();
      String servers = String.join(", ", gateway.servers());
      table.row(
          gateway.pid(),
          live.report().version(),
          gateway.started(),
          gateway.listen(),
          gateway.admin(),
          servers);
    }
    out().print("Running gateways\n" + table);
  }

  private void printSummary(AuditSummary summary) {
    Counts totals = summary.totals();
    out()
        .print(
            "\nSince %s\n%s: %d allowed, %d denied, %d limited, %d held, %d let through by shadow mode\n%s failed, %s failed, %s had no grant\n"
                .formatted(
                    Timestamps.format(summary.since()),
                    Plural.of(totals.total(), "decision"),
                    totals.allowed(),
                    totals.denied(),
                    totals.limited(),
                    totals.held(),
                    totals.shadowed(),
                    Plural.of(summary.failedCalls(), "call"),
                    Plural.of(summary.authFailures(), "authentication"),
                    Plural.of(summary.withoutGrant(), "request")));
    if (!summary.busiestRules().isEmpty()) {
      var table = new Table("SERVER", "RULE", "ALLOWED", "DENIED", "LIMITED", "HELD", "SHADOW");
      for (RuleCounts rule : summary.busiestRules()) {
        Counts counts = rule.counts();
        table.row(
            rule.server(),
            rule.rule(),
            counts.allowed(),
            counts.denied(),
            counts.limited(),
            counts.held(),
            counts.shadowed());
      }
      out().print("\nBusiest rules\n" + table);
    }
    if (!summary.recentRefusals().isEmpty()) {
      var table = new Table("TIME", "OUTCOME", "IDENTITY", "SERVER", "TOOL", "RULE");
      for (AuditRecord record : summary.recentRefusals()) {
        table.row(
            Timestamps.format(record.time()),
            RecordPrinter.event(record),
            record.who(),
            record.server(),
            RecordPrinter.subject(record),
            record.rule());
      }
      out().print("\nRecently stopped\n" + table);
    }
    if (!summary.shadowRules().isEmpty()) {
      var table = new Table("SERVER", "RULE", "CALLS");
      summary
          .shadowRules()
          .forEach(rule -> table.row(rule.server(), rule.rule(), rule.counts().shadowed()));
      out().print("\nShadow mode would have blocked\n" + table);
    }
  }

  private static ObjectNode json(List<LiveGateway> gateways, AuditSummary summary) {
    ObjectNode json = object();
    ArrayNode running = json.putArray("gateways");
    for (LiveGateway live : gateways) {
      SlotHolder gateway = live.holder();
      Instant checked = live.report().checked();
      ObjectNode entry =
          running
              .addObject()
              .put("pid", gateway.pid())
              .put("started", gateway.started())
              .put("listen", gateway.listen())
              .put("admin", gateway.admin())
              .put("writer", gateway.writer())
              .put("version", live.report().version())
              .put("checked", checked == null ? null : Timestamps.format(checked));
      gateway.servers().forEach(entry.putArray("servers")::add);
    }
    AttentionFile.encode(AttentionText.concernsOf(gateways), json.putArray("attention"));
    json.put("since", Timestamps.format(summary.since()));
    fill(json.putObject("totals"), summary.totals())
        .put("failedCalls", summary.failedCalls())
        .put("authFailures", summary.authFailures())
        .put("withoutGrant", summary.withoutGrant());
    fill(json.putArray("busiestRules"), summary.busiestRules());
    fill(json.putArray("shadowRules"), summary.shadowRules());
    ArrayNode denials = json.putArray("recentDenials");
    summary
        .recentRefusals()
        .forEach(record -> denials.addRawValue(new RawValue(record.toString())));
    return json;
  }

  private static void fill(ArrayNode json, List<RuleCounts> rules) {
    for (RuleCounts rule : rules) {
      fill(json.addObject().put("server", rule.server()).put("rule", rule.rule()), rule.counts());
    }
  }

  private static ObjectNode fill(ObjectNode json, Counts counts) {
    return json.put("allowed", counts.allowed())
        .put("denied", counts.denied())
        .put("limited", counts.limited())
        .put("held", counts.held())
        .put("shadowed", counts.shadowed());
  }
}
