package io.toolgate.cli.risk;

import io.toolgate.cli.support.CliException;
import io.toolgate.cli.support.Subcommand;
import io.toolgate.cli.target.UpstreamOptions;
import io.toolgate.edit.FileReplacer;
import io.toolgate.identity.NameSyntax;
import io.toolgate.pin.Pins;
import io.toolgate.upstream.UpstreamSpec;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description =
        "Scan a server, write a policy, pin its tools and print a client's configuration.")
public final class InitCommand extends Subcommand implements Runnable {
  @Mixin private UpstreamOptions upstream;
  @Mixin private FirstScan scan;
  @Mixin private ScanLogins logins;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "The policy to write (default: policy.yaml). The lock file goes beside it.")
  private Path policy = Path.of("policy.yaml");

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The server's name in the client and in the audit log.")
  private @Nullable String name;

  @Option(names = "--force", description = "Replace an existing policy and lock file.")
  private boolean force;

  @Override
  public void run() {
    UpstreamSpec server = upstream.spec();
    if (server == null) {
      throw new CliException("name the server: --upstream URL or -- COMMAND...");
    }
    if (name != null && !NameSyntax.isValid(name)) {
      throw new CliException("--name: " + NameSyntax.RULE);
    }
    Path lock = Pins.besidePolicy(policy);
    refuseToOverwrite(lock);
    FirstScan.Proposal proposal =
        logins.orWithLogin(
            LiveOptions.withSecrets(server),
            reached -> scan.propose(reached, name, policy, null, logins.data()));
    // Again, because a scan can take a minute.
    refuseToOverwrite(lock);
    FileReplacer.write(proposal.files().at(policy));

    proposal.report(policy, err());
    if (logins.usedConfiguration()) {
      err()
          .printf(
              "The login belongs to a server of your configuration. This policy applies once that"
                  + " server has `policy: %s`.%n`toolgate client-config CLIENT` prints the client's entry.%n",
              policy.toAbsolutePath());
      err().flush();
    } else {
      printEntry(server, proposal.server().name());
    }
  }

  /** Only what to paste goes to stdout. */
  private void printEntry(UpstreamSpec server, String serverName) {
    ClientConfiguration client = new ClientConfiguration(server, policy, name, System.getenv());
    Optional.ofNullable(logins.data()).ifPresent(client::keepStateIn);
    PrintWriter err = err();
    client.notes().forEach(err::println);
    err.println();
    err.println("Paste this into your MCP client's configuration:");
    err.flush();
    out().print(RecordFormat.json(client.toJson(serverName)));
  }

  private void refuseToOverwrite(Path lock) {
    for (Path file : List.of(policy, lock)) {
      if (Files.isDirectory(file)) {
        throw new CliException(file + " is a folder; name a file with --policy");
      }
      if (!force && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new CliException(
            file + " already exists; replace it with --force, or name another file with --policy");
      }
    }
  }
}
