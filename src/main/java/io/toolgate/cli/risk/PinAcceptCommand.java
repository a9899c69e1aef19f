package io.toolgate.cli.risk;

import io.toolgate.cli.support.CliException;
import io.toolgate.cli.support.ExitCode;
import io.toolgate.cli.support.FormatOption;
import io.toolgate.edit.FileChange;
import io.toolgate.edit.FileReplacer;
import io.toolgate.json.JsonValue;
import io.toolgate.pin.PinDiff;
import io.toolgate.pin.Pins;
import io.toolgate.pin.ToolChange;
import io.toolgate.pin.WithheldTools;
import io.toolgate.text.Plural;
import io.toolgate.text.Printable;
import io.toolgate.text.Suggestions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "accept",
    description = "Write a server's current tools into the lock file, making it if need be.")
final class PinAcceptCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private PinOptions options;
  @Mixin private FormatOption format;

  @Option(
      names = "--only",
      paramLabel = "TOOL",
      description = "Accept just this tool's change; may be repeated.")
  private List<String> only = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    PinOptions.Target target = options.target();
    boolean exists = Files.exists(target.lockFile());
    Pins pins = exists ? Pins.read(target.lockFile()) : Pins.of(List.of());
    List<JsonValue> tools = target.tools().get();
    WithheldTools withheld = WithheldTools.beside(target.lockFile());
    PinDiff diff = pins.diff(tools, withheld.read());
    PinDiff accepted = new PinDiff(chosen(diff.changes()), diff.unchanged());
    Pins next = pins.accept(accepted.changes()).coveringMeta(only.isEmpty() ? tools : List.of());
    if (!next.equals(pins) || !exists) {
      FileReplacer.write(List.of(FileChange.generated(target.lockFile(), next.render())));
    }
    withheld.settle(next);
    PrintWriter out = spec.commandLine().getOut();
    if (format.json()) {
      out.print(
          RecordFormat.json(
              accepted
                  .toJson(tools)
                  .put(
                      "withheld",
                      diff.count(ToolChange.Offered.class)
                          - accepted.count(ToolChange.Offered.class))));
      return ExitCode.OK;
    }
    // The server may have changed again since `pin status`, so show what was really accepted.
    PinReport.print(accepted.changes(), tools, out);
    if (only.isEmpty()) {
      PinReport.printMeta("is now pinned", pins.withUnpinnedMeta(tools), out);
    }
    out.println(
        "Accepted "
            + Plural.of(accepted.changes().size(), "change")
            + " into "
            + target.lockFile()
            + ": "
            + PinReport.counts(accepted)
            + ".");
    if (exists && accepted.count(ToolChange.Added.class) > 0) {
      out.println(
          "A policy that denies by default still needs a rule for each new tool; `toolgate scan --format policy` proposes them.");
    }
    return ExitCode.OK;
  }

  private List<ToolChange> chosen(List<ToolChange> changes) {
    List<String> names = changes.stream().map(ToolChange::name).toList();
    for (String name : only) {
      if (!names.contains(name)) {
        String hint = Suggestions.didYouMean(name, names);
        throw new CliException(Printable.line("`" + name + "` has no change to accept" + hint));
      }
    }
    return changes.stream()
        .filter(change -> only.isEmpty() || only.contains(change.name()))
        .toList();
  }
}
