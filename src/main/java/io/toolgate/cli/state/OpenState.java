package io.toolgate.cli.state;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.approval.ApprovalSettings;
import io.toolgate.approval.Approvals;
import io.toolgate.audit.AuditEvent;
import io.toolgate.audit.AuditException;
import io.toolgate.audit.AuditLog;
import io.toolgate.block.Blocks;
import io.toolgate.block.EmergencyStop;
import io.toolgate.cli.support.CliException;
import io.toolgate.document.InvalidFileException;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.store.DataFolder;
import io.toolgate.store.StateStore;
import io.toolgate.store.StoreSettings;
import io.toolgate.store.redis.RedisBackend;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The store and the audit log, open for the length of one command. */
final class OpenState implements AutoCloseable {
  final StoreSettings settings;
  final Approvals approvals;

  /** Why nothing is recorded, after {@link #toBlock}; null if all is well. */
  final @Nullable String unrecorded;

  private final Vertx vertx;
  private final StateStore store;
  private final @Nullable AuditLog audit;

  private OpenState(StoreSettings settings, @Nullable AuditLog audit, @Nullable String unrecorded) {
    this.settings = settings;
    this.audit = audit;
    this.unrecorded = unrecorded;
    vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                    new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    MeterRegistry meters = new SimpleMeterRegistry();
    store = StateStore.openForCommand(vertx, settings, meters);
    approvals =
        new Approvals(vertx, store.approvals(), ApprovalSettings::defaults, this::record, meters);
  }

  /** For a command that changes nothing, and so leaves no trace in the data folder. */
  static OpenState toRead(StoreOptions options, PrintWriter err) {
    StoreSettings settings = options.store();
    warnIfMistaken(settings, err);
    return new OpenState(settings, null, null);
  }

  static OpenState toChange(StoreOptions options, PrintWriter err) {
    StoreSettings settings = options.store();
    warnIfMistaken(settings, err);
    return new OpenState(settings, openAudit(options, settings), null);
  }

  /** An emergency stop does not wait for an audit log that cannot be opened. */
  static OpenState toBlock(StoreOptions options, PrintWriter err) {
    StoreSettings settings = options.store();
    warnIfMistaken(settings, err);
    try {
      return new OpenState(settings, openAudit(options, settings), null);
    } catch (CliException | InvalidFileException e) {
      return new OpenState(settings, null, String.valueOf(e.getMessage()));
    }
  }

  private static AuditLog openAudit(StoreOptions options, StoreSettings settings) {
    try {
      DataFolder.create(settings.data());
      return AuditLog.open(options.audit(), new SimpleMeterRegistry());
    } catch (IOException | AuditException e) {
      throw new CliException(String.valueOf(e.getMessage()));
    }
  }

  Blocks blocks() {
    return store.blocks();
  }

  EmergencyStop emergencyStop() {
    return new EmergencyStop(store.blocks(), approvals, this::record);
  }

  /** Waits for a result, and turns a store's failure into a message. */
  <T> T await(Future<T> future) {
    try {
      return future.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof StoreUnavailableException unavailable) {
        throw new CliException("cannot use " + settings + ": " + unavailable.detail());
      }
      if (e.getCause() instanceof AuditException unwritable) {
        throw new CliException(String.valueOf(unwritable.getMessage()));
      }
      throw e;
    }
  }

  @Override
  public void close() {
    await(store.close());
    if (audit != null) {
      audit.close();
    }
    await(vertx.close());
  }

  private Future<Void> record(AuditEvent event) {
    return unrecorded != null
        ? Future.succeededFuture()
        : requireNonNull(audit, "this command opened the state to read").append(event);
  }

  /** A block that lands in the wrong store stops nobody, and would look as if it had. */
  private static void warnIfMistaken(StoreSettings settings, PrintWriter err) {
    if (settings.redisUrl() != null) {
      return;
    }
    if (!Files.isDirectory(settings.data())) {
      err.println(
          "toolgate: no gateway has used the data folder "
              + settings.data()
              + "; name another with --data, --redis or --config");
    } else if (RedisBackend.hasUsed(settings.data(), settings.namespace())) {
      err.println(
          "toolgate: a gateway with this data folder has kept its state in Redis; to reach it, add --redis or --config");
    }
  }
}
