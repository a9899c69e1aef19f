package io.toolgate.risk;

import static io.toolgate.policy.Category.FINANCIAL;
import static io.toolgate.policy.Category.OTHER;
import static io.toolgate.policy.Category.READ;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.policy.Category;
import io.toolgate.risk.file.ToolFiles;
import io.toolgate.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * The classifier against labelled tools. It gives the figures of docs/reference/risk-accuracy.md.
 */
class AccuracyTest {
  /** Do not look at these servers' tools when changing the vocabulary, or they measure nothing. */
  private static final Set<String> ANNOTATED_HELD_OUT =
      Set.of("alpaca", "atlassian", "aws-appsync", "buildkite", "posthog");

  private static final Set<String> CATEGORISED_HELD_OUT =
      Set.of(
          "atlassian",
          "blender",
          "browsertools",
          "chrome-devtools",
          "clickhouse",
          "cognee",
          "datadog",
          "elevenlabs",
          "figma",
          "firecrawl",
          "gitlab",
          "grafana",
          "linear",
          "mixpanel",
          "n8n",
          "neon",
          "paypal",
          "playwright",
          "puppeteer",
          "semgrep",
          "shopify",
          "square",
          "supabase",
          "trigger-dev");

  private record Score(int reads, int readsFound, int writes, int writesCalledRead, int agreed) {
    static Score of(List<LabelledTool> tools) {
      int reads = 0;
      int readsFound = 0;
      int writesCalledRead = 0;
      int agreed = 0;
      for (LabelledTool tool : tools) {
        Category category = tool.verdict().category();
        reads += tool.label() == READ ? 1 : 0;
        readsFound += (tool.label() == READ && category == READ) ? 1 : 0;
        writesCalledRead += (tool.label() != READ && category == READ) ? 1 : 0;
        agreed += tool.label() == category ? 1 : 0;
      }
      return new Score(reads, readsFound, tools.size() - reads, writesCalledRead, agreed);
    }

    void meetsTargets(String what) {
      assertThat(writesCalledRead * 100)
          .as("writes called Read, " + what)
          .isLessThanOrEqualTo(writes);
      assertThat(readsFound * 10).as("reads found, " + what).isGreaterThanOrEqualTo(reads * 9);
    }

    String cells() {
      return "%d / %d | %d / %d".formatted(readsFound, reads, writesCalledRead, writes);
    }
  }

  @Test
  void meetsTheTargetsOnAuthorsLabels() throws IOException {
    List<LabelledTool> all = LabelledTool.annotated();
    writeTable("annotated", all, ANNOTATED_HELD_OUT);
    for (List<LabelledTool> tools : List.of(all, among(all, ANNOTATED_HELD_OUT))) {
      Score.of(tools).meetsTargets("whole definitions");
      Score.of(without(tools, "description")).meetsTargets("no descriptions");
      for (NameStyle.Order order : NameStyle.Order.values()) {
        for (NameStyle style : NameStyle.values()) {
          List<LabelledTool> renamed =
              without(tools, "description", "inputSchema").stream()
                  .map(tool -> tool.renamed(style, order))
                  .toList();
          Score.of(renamed).meetsTargets("names alone, " + style + ", " + order);
        }
      }
    }
  }

  /** The rules were tuned on these servers, so they guard the rules and measure nothing. */
  @Test
  void getsNoWorseOnTheCatalogue() throws IOException {
    List<LabelledTool> all = LabelledTool.catalogued();
    writeTable("catalogue", all, Set.of());
    Score score = Score.of(all);
    assertThat(score.readsFound()).isGreaterThanOrEqualTo(7609);
    assertThat(score.writesCalledRead()).isLessThanOrEqualTo(24);
  }

  /**
   * Rows marked Other or Financial are left out: many of them plainly only read. So do a few marked
   * Write, so the bound on writes called Read is checked on the authors' labels alone.
   */
  @Test
  void mostlyAgreesWithPolicyLayer() throws IOException {
    List<LabelledTool> all =
        LabelledTool.categorised().stream()
            .filter(tool -> tool.label() != OTHER && tool.label() != FINANCIAL)
            .toList();
    writeTable("categorised", all, CATEGORISED_HELD_OUT);
    Score score = Score.of(all);
    assertThat(score.readsFound() * 10).isGreaterThanOrEqualTo(score.reads() * 9);
    assertThat(score.agreed() * 10).isGreaterThanOrEqualTo(all.size() * 9);
  }

  @Test
  void tellsDownloadsThatReturnFromThoseThatSave() {
    Map<String, Classification> verdicts = new HashMap<>();
    for (String file : List.of("tools/garmin.json", "tools/xert.json")) {
      ToolFiles.read(Prerequisites.shared(file)).stream()
          .map(Classifier.standard()::classify)
          .forEach(verdict -> verdicts.put(verdict.name(), verdict));
    }
    assertThat(List.of("download_workout", "xert-download-workout"))
        .map(verdicts::get)
        .allMatch(verdict -> verdict.category() == READ && verdict.severity() == Severity.LOW);
    assertThat(List.of("download_activity_file", "remove_gear_from_activity", "unschedule_workout"))
        .map(verdicts::get)
        .allMatch(verdict -> verdict.category() == Category.WRITE);
  }

  private static void writeTable(String name, List<LabelledTool> all, Set<String> heldOut)
      throws IOException {
    StringBuilder table = new StringBuilder();
    all.stream()
        .collect(groupingBy(LabelledTool::server, TreeMap::new, toList()))
        .forEach(
            (server, tools) ->
                table.append(row(server + (heldOut.contains(server) ? " (held out)" : ""), tools)));
    table.append(row("**Held out**", among(all, heldOut))).append(row("**All**", all));
    Files.writeString(
        Files.createDirectories(Path.of("target")).resolve("accuracy-" + name + ".md"), table);
  }

  private static String row(String label, List<LabelledTool> tools) {
    Score whole = Score.of(tools);
    return "| %s | %s | %s | %d / %d |\n"
        .formatted(
            label,
            whole.cells(),
            Score.of(without(tools, "description")).cells(),
            whole.agreed(),
            tools.size());
  }

  private static List<LabelledTool> among(List<LabelledTool> tools, Set<String> servers) {
    return tools.stream().filter(tool -> servers.contains(tool.server())).toList();
  }

  private static List<LabelledTool> without(List<LabelledTool> tools, String... members) {
    return tools.stream().map(tool -> tool.without(members)).toList();
  }
}
