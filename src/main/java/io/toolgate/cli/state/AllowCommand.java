package io.toolgate.cli.state;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNull;

import io.toolgate.cli.support.CliException;
import io.toolgate.cli.support.Confirmation;
import io.toolgate.cli.support.ExitCode;
import io.toolgate.cli.support.FormatOption;
import io.toolgate.config.ConfigurationFiles;
import io.toolgate.config.ExemptionTerms;
import io.toolgate.config.ExemptionTerms.Effect;
import io.toolgate.decision.Access;
import io.toolgate.document.InvalidFileException;
import io.toolgate.exemption.ExemptionDesk;
import io.toolgate.exemption.Leeway;
import io.toolgate.exemption.NotExemptableException;
import io.toolgate.exemption.StoredExemption;
import io.toolgate.people.Roster;
import io.toolgate.text.Durations;
import io.toolgate.text.Printable;
import io.toolgate.text.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "allow",
    description = "Make an exception: set a rule aside for one identity and one tool, for a while.")
public final class AllowCommand extends StateCommand {
  @Mixin ActorOptions actor;
  @Mixin FormatOption format;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "SERVER",
      description = "The tool's server.")
  @Nullable String server;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TOOL",
      description = "Waive the `default` or `action` that stops this tool.")
  @Nullable String tool;

  @Option(
      names = "--last",
      description = "Waive the one rule that refused the latest call instead.")
  boolean last;

  @Option(
      names = "--identity",
      paramLabel = "NAME",
      description = "For whom, if there are several.")
  @Nullable String identity;

  @Option(names = "--for", paramLabel = "TIME", description = "How long, such as 4h; at most 30d.")
  @Nullable String time;

  @Option(names = "--yes", description = "With --last, do not ask first.")
  boolean yes;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "With --last, the policy of a gateway that runs without a configuration.")
  @Nullable Path policy;

  @Option(names = "--list", description = "List the exceptions instead.")
  boolean list;

  @Option(names = "--revoke", paramLabel = "ID", description = "End an exception instead.")
  @Nullable String revoke;

  @Override
  public void run() {
    checkUsage();
    try {
      if (list) {
        list();
      } else if (revoke != null) {
        revoke(revoke);
      } else {
        allow(ExemptionDesk.duration(requireNonNull(time)));
      }
    } catch (NotExemptableException e) {
      throw new CliException(String.valueOf(e.getMessage()));
    }
  }

  private void checkUsage() {
    boolean makes = last || server != null;
    if (Stream.of(server != null, last, list, revoke != null).filter(given -> given).count() != 1
        || (server != null && tool == null)) {
      throw new CliException("give one of SERVER TOOL, --last, --list and --revoke ID");
    } else if (makes && time == null) {
      throw new CliException("say how long the exception lasts, as in --for 4h");
    } else if (!makes && (time != null || identity != null)) {
      throw new CliException("--for and --identity are for making an exception");
    } else if (policy != null && (!last || store.config != null)) {
      throw new CliException("--policy goes with --last, and in place of --config");
    }
  }

  private void allow(Duration duration) {
    String name = actor.name();
    String reason = actor.reason();
    Path data = null;
    if (identity != null) {
      try (OpenState open = openToRead()) {
        identity = identityOf(identity, open.roster());
        data = open.settings.data();
      }
    }
    Leeway leeway = last ? fromLastRefusal(duration) : fromNames(data);
    try (OpenState open = openToChange()) {
      boolean blocked =
          open.await(open.blocks().list()).stream()
              .anyMatch(block -> block.identity().equals(leeway.identity()));
      StoredExemption made = open.await(open.exemptionDesk().allow(leeway, duration, name, reason));
      if (format.json()) {
        printJson(made.json());
      } else {
        say(
            "Exception %s in %s: %s is free of %s until %s."
                .formatted(
                    made.id(),
                    open.settings,
                    leeway.title(),
                    rules(leeway),
                    made.expiresAt().truncatedTo(SECONDS)));
      }
      if (leeway.rules().contains("/default")) {
        err()
            .println(
                "toolgate: the tool has no entry in the policy, so only `all_tools` checks it");
      }
      if (blocked) {
        err()
            .println(
                Printable.line("toolgate: " + leeway.identity() + " is blocked, and stays so"));
      }
    }
  }

  /** {@code data} is null if no identity was typed. */
  private Leeway fromNames(@Nullable Path data) {
    ExemptionTerms terms = terms();
    if (data != null) {
      terms.checkKnown(identity, data);
    }
    Access access = terms.access(requireNonNull(server), identity);
    Leeway leeway = Leeway.forTool(access, requireNonNull(tool));
    if (access.pins() == null && leeway.rules().contains("/default")) {
      err().println("toolgate: the server has no lock file, so the tool's name was not checked");
    }
    return leeway;
  }

  private Leeway fromLastRefusal(Duration duration) {
    if (policy != null) {
      store.ofFlagForm();
    }
    LastRefusal refusal;
    try (OpenState open = openToRead()) {
      refusal = LastRefusal.in(open.settings.data(), open.recentRecords(), identity);
    }
    Access access =
        policy == null
            ? terms().access(refusal.server(), refusal.identity())
            : refusal.accessUnder(policy);
    refusal.describe().forEach(err()::println);
    Leeway leeway = Leeway.forRefused(access, refusal.record());
    refusal.rule(access).ifPresent(err()::println);
    if (!yes) {
      Confirmation.ask(
          err(),
          "Waive this rule for %s, whatever the arguments, for %s?"
              .formatted(leeway.title(), Durations.format(duration)));
    }
    return leeway;
  }

  private void revoke(String id) {
    String name = actor.name();
    String reason = actor.reason();
    try (OpenState open = openToChange()) {
      List<StoredExemption> ended =
          open.await(open.exemptionDesk().revoke(one -> one.id().equals(id), name, reason));
      if (ended.isEmpty()) {
        throw new CliException(
            ExitCode.FINDING,
            Printable.line(
                "there is no exception " + id + " in " + open.settings + ", or it has expired"));
      } else if (format.json()) {
        printJson(ended.get(0).json());
      } else {
        say("Revoked exception " + id + ": " + ended.get(0).leeway().title() + ".");
      }
    }
  }

  private void list() {
    try (OpenState open = openToRead()) {
      List<StoredExemption> all = open.await(open.exemptions().list());
      Roster roster = open.roster();
      Optional<ExemptionTerms> terms = termsIfReadable();
      Function<StoredExemption, String> effect =
          one ->
              terms
                  .map(known -> known.effectOf(one.leeway()))
                  .orElse(Effect.UNKNOWN)
                  .name()
                  .toLowerCase(Locale.ROOT);
      if (format.json()) {
        printItems(
            all.stream()
                .map(
                    one ->
                        one.json()
                            .put("name", roster.name(one.leeway().identity()))
                            .put("effect", effect.apply(one))));
      } else if (all.isEmpty()) {
        say("There are no exceptions in " + open.settings + ".");
      } else {
        var table =
            new Table(
                "ID", "IDENTITY", "SERVER", "TOOL", "WAIVES", "UNTIL", "EFFECT", "BY", "REASON");
        for (StoredExemption one : all) {
          Leeway leeway = one.leeway();
          table.row(
              one.id(),
              roster.title(leeway.identity()),
              leeway.server(),
              leeway.tool(),
              rules(leeway),
              one.expiresAt().truncatedTo(SECONDS),
              effect.apply(one).replace('_', ' '),
              one.by(),
              one.reason());
        }
        out().print(table);
      }
    }
  }

  private ExemptionTerms terms() {
    Path file = store.config();
    if (file == null) {
      throw new CliException(
          "an exception is bound to a rule, so name the gateway's configuration with --config,"
              + " or give --last and its --policy");
    }
    return new ExemptionTerms(ConfigurationFiles.check(file));
  }

  /** A gateway goes on with its last good policy, so exceptions must be listed beside a bad one. */
  private Optional<ExemptionTerms> termsIfReadable() {
    try {
      return store.config() == null ? Optional.empty() : Optional.of(terms());
    } catch (InvalidFileException mistaken) {
      err().println("toolgate: the configuration has mistakes, so the effects are not known");
      return Optional.empty();
    }
  }

  private static String rules(Leeway leeway) {
    return String.join(" and ", leeway.rules());
  }

  private void say(String sentence) {
    out().println(Printable.line(sentence));
  }
}
