package io.toolgate.cli.risk;

import io.toolgate.catalog.SearchResult;
import io.toolgate.cli.support.ExitCode;
import io.toolgate.cli.support.FormatOption;
import io.toolgate.risk.Labels;
import io.toolgate.text.Printable;
import io.toolgate.text.Table;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "search",
    description = "Find servers and tools by name, forgiving typos. Without words, list servers.")
final class CatalogSearchCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private CatalogOptions options;
  @Mixin private FormatOption format;

  @Parameters(paramLabel = "WORD", arity = "0..*", description = "A name, or words of one.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "At most this many servers, and as many tools (default: 20).")
  private int limit = 20;

  @Override
  public Integer call() {
    return options.read(
        catalog -> {
          SearchResult result = CatalogOptions.search(catalog, String.join(" ", words), limit);
          if (format.json()) {
            spec.commandLine().getOut().print(RecordFormat.json(result.toJson()));
          } else {
            print(result, spec.commandLine().getOut());
          }
          return ExitCode.OK;
        });
  }

  private void print(SearchResult result, PrintWriter out) {
    if (result.isEmpty()) {
      out.println(
          "Nothing in the catalogue is like `"
              + Printable.line(result.query())
              + "`. Add servers with `toolgate catalog add`.");
    } else if (result.corrected()) {
      out.println(
          "Nothing matches `" + Printable.line(result.query()) + "` as typed. These are close:");
    }
    List<String> tables = new ArrayList<>();
    if (!result.servers().isEmpty()) {
      Table table = new Table("SERVER", "GRADE", "TOOLS");
      result.servers().forEach(hit -> table.row(hit.name(), hit.grade(), hit.tools()));
      tables.add(table.toString());
    }
    if (!result.tools().isEmpty()) {
      Table table = new Table("TOOL", "SERVER", "CATEGORY", "SEVERITY");
      result
          .tools()
          .forEach(
              hit ->
                  table.row(
                      hit.name(),
                      hit.server(),
                      Labels.title(hit.category()),
                      Labels.id(hit.severity())));
      tables.add(table.toString());
    }
    out.print(String.join("\n", tables));
    if (result.servers().size() == limit || result.tools().size() == limit) {
      out.println("There may be more: add words, or raise --limit.");
    }
  }
}
