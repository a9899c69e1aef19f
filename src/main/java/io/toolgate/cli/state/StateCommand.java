package io.toolgate.cli.state;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.audit.AuditException;
import io.toolgate.audit.AuditLog;
import io.toolgate.audit.AuditSettings;
import io.toolgate.cli.support.CliException;
import io.toolgate.cli.support.Subcommand;
import io.toolgate.config.ConfigurationFiles;
import io.toolgate.document.InvalidFileException;
import io.toolgate.identity.Identities;
import io.toolgate.json.ReviewableJson;
import io.toolgate.people.Roster;
import io.toolgate.store.DataFolder;
import io.toolgate.store.StoreSettings;
import io.toolgate.store.redis.RedisBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;

/** A command that works on the gateways' shared state. */
abstract class StateCommand extends Subcommand implements Runnable {
  @Mixin StoreOptions store;

  /** For a command that changes nothing, and so leaves no trace in the data folder. */
  final OpenState openToRead() {
    return new OpenState(settings(), null, null, this::warn);
  }

  final OpenState openToChange() {
    StoreSettings settings = settings();
    return new OpenState(settings, openAudit(settings), null, this::warn);
  }

  /** An emergency stop does not wait for an audit log that cannot be opened. */
  final OpenState openToBlock() {
    StoreSettings settings = settings();
    try {
      return new OpenState(settings, openAudit(settings), null, this::warn);
    } catch (CliException | InvalidFileException e) {
      return new OpenState(settings, null, String.valueOf(e.getMessage()), this::warn);
    }
  }

  private void warn(String text) {
    err().println("toolgate: " + text);
  }

  /** Empty if there is no configuration, or it has mistakes. */
  final Optional<Identities> configuredIdentities() {
    Path file = store.config();
    try {
      return Optional.ofNullable(file).map(named -> ConfigurationFiles.check(named).identities());
    } catch (InvalidFileException mistaken) {
      return Optional.empty();
    }
  }

  final List<String> configuredNames() {
    return configuredIdentities().map(Identities::names).orElse(List.of());
  }

  /** The identity that a name stands for. If that is not the name itself, it says which. */
  final String identityOf(String typed, Roster roster) {
    List<String> configured = roster.byIdentity().isEmpty() ? List.of() : configuredNames();
    return meaning(typed, roster.identity(typed, configured));
  }

  private AuditLog openAudit(StoreSettings settings) {
    return openAudit(settings, store::audit);
  }

  static AuditLog openAudit(StoreSettings settings, Supplier<AuditSettings> audit) {
    try {
      DataFolder.create(settings.data());
      return AuditLog.open(audit.get(), new SimpleMeterRegistry());
    } catch (IOException | AuditException e) {
      throw new CliException(String.valueOf(e.getMessage()));
    }
  }

  /** One item at a time, so that a long list need not fit in memory. */
  final void printItems(Stream<ObjectNode> items) {
    out().print("{\"items\":[");
    var first = new AtomicBoolean(true);
    items.forEachOrdered(
        item ->
            out()
                .print(
                    (first.getAndSet(false) ? "" : ",")
                        + ReviewableJson.revealed(item.toString())));
    out().println("]}");
  }

  /** A block that lands in the wrong store stops nobody, and would look as if it had. */
  private StoreSettings settings() {
    StoreSettings settings = store.store();
    boolean local = settings.redisUrl() == null;
    if (local && !Files.isDirectory(settings.data())) {
      err()
          .printf(
              "toolgate: no gateway has used the data folder %s; name another with --data, --redis or --config%n",
              settings.data());
    } else if (local && RedisBackend.hasUsed(settings.data(), settings.namespace())) {
      err()
          .println(
              "toolgate: a gateway with this data folder has kept its state in Redis; to reach it, add --redis, or a --config that names it");
    }
    return settings;
  }
}
