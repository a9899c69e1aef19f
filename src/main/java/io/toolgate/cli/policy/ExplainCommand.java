package io.toolgate.cli.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.cli.support.CliException;
import io.toolgate.cli.support.ExitCode;
import io.toolgate.cli.support.FormatOption;
import io.toolgate.dryrun.Access;
import io.toolgate.dryrun.Outcome;
import io.toolgate.dryrun.Request;
import io.toolgate.dryrun.Result;
import io.toolgate.dryrun.Simulator;
import io.toolgate.dryrun.UnknownCallerException;
import io.toolgate.json.JsonValue;
import io.toolgate.policy.Category;
import io.toolgate.policy.check.OfferedTool;
import io.toolgate.text.Ansi;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "explain",
    description = "Show how a call would be decided, and why, without making it.",
    footer = "Exits with 1 if the call would be refused. Every bucket is taken to be full.")
final class ExplainCommand implements Callable<Integer> {
  private static final int MAX_ARGUMENT_BYTES = 16 * 1024 * 1024;

  @Spec private CommandSpec spec;
  @Mixin private TargetOptions options;
  @Mixin private FormatOption format;

  @Option(
      names = "--category",
      paramLabel = "NAME",
      description = "The tool's category, if it is not pinned.")
  private @Nullable Category category;

  @Option(
      names = "--tools",
      paramLabel = "FILE",
      description = "A tools/list result, to work out the tool's category.")
  private @Nullable Path toolsFile;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "What TOOL names: tool (default), resource, prompt or method.")
  private Request.Kind kind = Request.Kind.TOOL;

  @Parameters(index = "0", paramLabel = "TOOL", description = "The tool's name.")
  private String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "ARGUMENTS_JSON",
      description = "A JSON object, or - to read one from stdin.")
  private String arguments = "{}";

  @Override
  public Integer call() throws IOException {
    Access access;
    try {
      access = options.targetOrFromEnvironment().access(options.who());
    } catch (UnknownCallerException e) {
      throw TargetOptions.mistake(e);
    }
    var request = new Request(kind, name, arguments(), access.categoryOf(name, category()), false);
    Result result = new Simulator(Instant.now()).send(access, "session", request);
    PrintWriter out = spec.commandLine().getOut();
    if (format.json()) {
      out.println(ExplanationJson.of(access, request, result));
    } else {
      new ExplanationText(out, Ansi.detect(), result).print(access, request);
    }
    return result.outcome() == Outcome.ALLOWED || result.outcome() == Outcome.HELD
        ? ExitCode.OK
        : ExitCode.FINDING;
  }

  private JsonValue arguments() throws IOException {
    byte[] json =
        arguments.equals("-")
            ? System.in.readNBytes(MAX_ARGUMENT_BYTES + 1)
            : arguments.getBytes(UTF_8);
    if (json.length > MAX_ARGUMENT_BYTES) {
      throw new CliException("the arguments are larger than 16 MiB");
    }
    return TargetOptions.object("the arguments", json);
  }

  private @Nullable Category category() {
    if (category != null || toolsFile == null) {
      return category;
    }
    return OfferedTools.read(toolsFile, null).stream()
        .filter(tool -> tool.name().equals(name))
        .findFirst()
        .map(OfferedTool::category)
        .orElse(null);
  }
}
