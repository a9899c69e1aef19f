package io.toolgate.audit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.toolgate.attention.AttentionFile;
import io.toolgate.attention.Outage;
import io.toolgate.audit.Backlog.Admission;
import io.toolgate.audit.file.ChainHash;
import io.toolgate.audit.file.SlotHolder;
import io.toolgate.audit.file.WriterSlot;
import io.toolgate.fatal.Threads;
import io.toolgate.files.PrivateFiles;
import io.toolgate.json.JsonValue;
import io.toolgate.people.People;
import io.toolgate.secret.ExtraKind;
import io.toolgate.secret.RecentTokens;
import io.toolgate.time.SteadyClock;
import io.toolgate.vertx.Workers;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The audit log's writing end. It is thread-safe, and only {@link #open}, {@link #announce} and
 * {@link #close} block. One thread encodes and writes; a second syncs, so no call waits for that.
 */
public final class AuditLog implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(AuditLog.class);
  private static final long ROUND_NANOS = MILLISECONDS.toNanos(100);
  private static final long SYNC_NANOS = MILLISECONDS.toNanos(500);
  private static final int DIGESTED_AHEAD_BYTES = 64 * 1024;
  private static final Duration STALL = Duration.ofSeconds(10);
  private static final String STALLED = "a write to the audit log does not return";

  private final InstantSource clock;
  private final WriterSlot slot;
  private final SlotHolder holder;
  private final Backlog backlog = new Backlog();
  private final ArgumentEncoder arguments;
  private final EventEncoder encoder;
  private final Journal journal;
  private final GroupWriter writer;
  private final AtomicLong calls = new AtomicLong();
  private final Thread writing = Threads.essential("audit-writer", this::write);
  private final Thread syncing = Threads.essential("audit-sync", this::sync);
  private final Duration stall;
  private volatile @Nullable BiFunction<AuditEvent, String, Future<Void>> relay;
  private volatile boolean stalled;
  private volatile boolean serving;
  private volatile boolean closed;

  private AuditLog(
      AuditSettings settings, WriterSlot slot, AuditMetrics metrics, Surroundings around)
      throws IOException {
    this.clock = around.clock();
    this.stall = around.stall();
    this.slot = slot;
    Resumption resumption = Resumption.of(settings.folder(), slot);
    holder =
        new SlotHolder(
            resumption.head().writer(),
            ProcessHandle.current().pid(),
            Timestamps.format(clock.millis()),
            null,
            null,
            List.of());
    slot.publish(holder);
    var chain = new Chain(resumption.head(), ChainHash.of(settings.key()));
    arguments = new ArgumentEncoder(settings.arguments(), DigestKey.of(settings));
    encoder = new EventEncoder(chain, arguments);
    encoder.mask(settings.key() == null ? List.of() : List.of(settings.key()));
    journal =
        new Journal(
            settings,
            chain,
            metrics,
            new SteadyClock(clock),
            settings.stdout() ? around.stdout() : null);
    journal.start(clock.millis(), resumption.tornBytes());
    writer = new GroupWriter(backlog, chain, encoder, journal, metrics, clock);
  }

  /**
   * What the log takes from the process around it.
   *
   * @param stall how long the writer may stand still before the disk counts as stuck
   */
  record Surroundings(InstantSource clock, OutputStream stdout, Duration stall) {}

  /**
   * Locks a writer slot and resumes its chain.
   *
   * @throws AuditException if the log cannot be written
   */
  public static AuditLog open(AuditSettings settings, MeterRegistry registry) {
    var stdout = new FileOutputStream(FileDescriptor.out);
    return open(settings, registry, new Surroundings(InstantSource.system(), stdout, STALL));
  }

  static AuditLog open(AuditSettings settings, MeterRegistry registry, Surroundings around) {
    try {
      PrivateFiles.createFolder(settings.folder());
      WriterSlot slot = WriterSlot.claim(settings.folder());
      var metrics = new AuditMetrics(registry);
      AuditLog log;
      try {
        log = new AuditLog(settings, slot, metrics, around);
      } catch (IOException e) {
        slot.close();
        throw e;
      }
      metrics.watch(log::healthy, log.backlog);
      log.writing.start();
      log.syncing.start();
      return log;
    } catch (IOException e) {
      throw new AuditException("cannot open the audit log in " + settings.folder(), e);
    }
  }

  /** Marks this process as a gateway, for {@code toolgate status}. Writes a small file. */
  public synchronized void announce(
      String listen, @Nullable String admin, Collection<String> servers) {
    serving = true;
    try {
      slot.publish(
          new SlotHolder(
              holder.writer(),
              holder.pid(),
              holder.started(),
              listen,
              admin,
              List.copyOf(servers)));
    } catch (IOException e) {
      LOG.warn(new AuditException("`toolgate status` will not show this gateway", e).getMessage());
    }
  }

  /**
   * For a process that is no gateway: once {@link #append} has written what an operator did, it
   * gives the event and the name of its file to {@code onward}, and waits for that too.
   */
  public void relayTo(BiFunction<AuditEvent, String, Future<Void>> onward) {
    relay = onward;
  }

  /** From now on, the writer's thread gives it the lines that it has written. It must not block. */
  public void copyTo(Consumer<byte[]> follower) {
    journal.follower = follower;
  }

  /** A number that ties a decision to its result. */
  public long nextCall() {
    return calls.incrementAndGet();
  }

  /**
   * Records an event in full. The future completes, on the caller's context, once the record was
   * handed to the operating system, and fails with an {@link AuditException} if it cannot be.
   */
  public Future<Void> append(AuditEvent event) {
    if (!(event instanceof DecisionEvent decision)) {
      var onward = relay;
      Future<Void> written = append(event, null);
      return onward == null
          ? written
          : written.compose(done -> onward.apply(event, journal.fileName()));
    }
    JsonValue given = decision.arguments();
    Context context =
        given != null && given.length() > DIGESTED_AHEAD_BYTES ? Vertx.currentContext() : null;
    return given == null || context == null
        ? append(event, null)
        : Workers.run(context, () -> arguments.digestAhead(given))
            .compose(digest -> append(event, digest));
  }

  private Future<Void> append(AuditEvent event, byte @Nullable [] argumentDigest) {
    AuditException problem = problem();
    if (problem == null) {
      RecordWaiter waiter = RecordWaiter.current();
      Admission admission = backlog.offer(event, clock.millis(), waiter, argumentDigest);
      if (admission == Admission.QUEUED_URGENTLY) {
        // An event loop runs its tasks after all sockets that are ready. Waking the writer only
        // then makes one group of their calls, even where the two threads share a core.
        Executor loop = waiter.loop();
        if (loop == null) {
          wake();
        } else {
          loop.execute(this::wake);
        }
      }
      if (admission != Admission.REFUSED) {
        return waiter.promise().future();
      }
      problem = new AuditException("the audit log has fallen too far behind");
    }
    writer.lose(1);
    return Future.failedFuture(problem);
  }

  /**
   * Records an event with the next group, a tenth of a second later at most, without waiting.
   * Refusals and failed authentications are only counted while they flood.
   */
  public void note(AuditEvent event) {
    Admission admission = backlog.offer(event, clock.millis());
    if (admission == Admission.REFUSED) {
      writer.lose(1);
    } else if (admission == Admission.QUEUED_URGENTLY) {
      wake();
    }
  }

  /** Keeps these values out of every later record, as well as those given before. */
  public void mask(Collection<String> secrets) {
    encoder.mask(secrets);
  }

  /** Keeps out of each later record the tokens that are recent by then. */
  public void mask(RecentTokens tokens) {
    encoder.mask(tokens);
  }

  /** Keeps these kinds out of every later record about their server, in place of those before. */
  public void maskKinds(Map<String, List<ExtraKind>> byServer) {
    encoder.maskKinds(byServer);
  }

  /** From now on, a record about a person has their {@code name}. */
  public void nameBy(People people) {
    encoder.nameBy(people);
  }

  /** Whether records can be written. */
  public boolean healthy() {
    return problem() == null;
  }

  /** Why records cannot be written, or could not a moment ago. */
  public Optional<Outage.Lapse> outage() {
    return stalled
        ? Optional.of(new Outage.Lapse(STALLED, clock.instant().minus(stall)))
        : writer.outage();
  }

  /** Why records have stopped going to standard output, if they have. */
  public Optional<Outage.Lapse> copyOutage() {
    return journal.copyOutage.current();
  }

  /** Where this process tells {@code toolgate status} what needs attention. */
  public AttentionFile attentionFile() {
    return slot.attentionFile(holder);
  }

  private @Nullable AuditException problem() {
    if (closed || stalled) {
      return new AuditException(closed ? "the audit log is closed" : STALLED);
    }
    return writer.failure();
  }

  private void wake() {
    LockSupport.unpark(writing);
  }

  private void write() {
    while (!closed) {
      writer.round(false);
      LockSupport.parkNanos(ROUND_NANOS);
    }
    writer.round(true);
    try (slot) {
      journal.finish();
    } catch (IOException e) {
      LOG.error(new AuditException("The audit log was not closed cleanly", e).getMessage());
    }
    // A command that records one action should not log about it.
    if (serving) {
      writer.logHead(clock.millis());
    }
  }

  private void sync() {
    long seen = -1;
    // Counted in this thread's own pauses, so that a suspended process is not taken for a
    // stuck disk.
    long stillNanos = 0;
    while (!closed) {
      LockSupport.parkNanos(SYNC_NANOS);
      long progress = writer.progress();
      stillNanos = progress == seen ? stillNanos + SYNC_NANOS : 0;
      seen = progress;
      boolean stuck = stillNanos >= stall.toNanos();
      stalled = stuck;
      if (stuck) {
        writer.refuse(backlog.takeAwaited(), new AuditException(STALLED));
      }
      writer.sync();
    }
  }

  /** Writes and syncs what is left, and frees the slot. Gives up on a disk that is stuck. */
  @Override
  public void close() {
    backlog.close();
    closed = true;
    LockSupport.unpark(syncing);
    wake();
    try {
      writing.join(SECONDS.toMillis(5));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
