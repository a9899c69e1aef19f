package io.toolgate.memory;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.toolgate.vertx.NettyParts;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of the heap that traffic may fill, as one pool for each use. The pools are apart so that
 * nothing waits for memory that only its own progress could free.
 */
public final class MemoryBudget {
  /** What a pool is for, and its part of the budget. */
  public enum Use {
    /** Connections that have no open request. */
    CONNECTIONS(10),
    /** Requests that have been answered, and whose senders are given time to finish. */
    REFUSED(3),
    /** Requests whose access token is still to be verified. */
    SIGNATURES(3),
    /** What any open request takes, streams included, with a small body and a small reply. */
    OPEN(52),
    /** The part of {@link #OPEN} that standing streams may have. */
    STREAMS(35),
    /** Large request bodies. */
    REQUESTS(16),
    /** Large messages from servers, until the agent has them. */
    REPLIES(16),
    /** New connections that wait for their turn, with the first bytes that they sent. */
    ARRIVALS(16),
    /** The processes of stdio servers, and the sessions with HTTP+SSE servers. */
    CHANNELS(12),
    /** Messages from those servers that wait for their reader. */
    BRIDGED(6),
    /** The same in temporary files, which take nothing of the heap. */
    SPOOLED(250),
    /** Spans that wait for their collector, and audit records that wait for Redis. */
    TELEMETRY(8),
    /** What the merged endpoint remembers, and can find out again: sessions, names and URIs. */
    MERGED(20);

    private final int percent;

    Use(int percent) {
      this.percent = percent;
    }
  }

  /** A request's body up to this size is part of {@link Use#OPEN}. */
  public static final int SMALL_BODY_BYTES = 64 * 1024;

  /** A message that is read whole, such as a list, is also parsed, edited and written out. */
  public static final long COPIES_OF_A_LIST = 4;

  /** For the program itself, its garbage, and a message that overdraws its pool. */
  private static final long RESERVED_BYTES = 32L << 20;

  private final Map<Use, Pool> pools = new EnumMap<>(Use.class);

  private final long heapBytes;
  private final @Nullable Long requestBytes;

  /** {@code requestBytes} sets the size of that one pool. */
  public MemoryBudget(long heapBytes, @Nullable Long requestBytes) {
    this.heapBytes = heapBytes;
    this.requestBytes = requestBytes;
    for (Use use : Use.values()) {
      pools.put(use, new Pool(0));
    }
    setAside(0, 0);
  }

  /** Leaves room for the configuration in force, and for one that is being read. */
  public synchronized void setAside(long inForceBytes, long readingBytes) {
    // The garbage collector needs the rest: in a heap that is nearly full it does little else.
    // A configuration counts twice, since its many small objects make each collection slow.
    long left = (heapBytes - RESERVED_BYTES - 2 * inForceBytes - readingBytes) / 5 * 3;
    long total = Math.max(heapBytes / 8, left);
    pools.forEach(
        (use, pool) ->
            pool.resize(
                use == Use.REQUESTS && requestBytes != null
                    ? requestBytes
                    : total / 100 * use.percent,
                readingBytes == 0 || total == left));
  }

  public Pool pool(Use use) {
    return Objects.requireNonNull(pools.get(use));
  }

  public void export(MeterRegistry meters) {
    pools.forEach(
        (use, pool) -> {
          Tags tags = Tags.of("pool", use.name().toLowerCase(Locale.ROOT));
          Gauge.builder("toolgate.memory.limit.bytes", pool, Pool::capacity)
              .description("The size of a pool of the memory budget")
              .tags(tags)
              .register(meters);
          Gauge.builder("toolgate.memory.used.bytes", pool, Pool::used)
              .description("What is taken of a pool of the memory budget")
              .tags(tags)
              .register(meters);
          Gauge.builder("toolgate.memory.waiting", pool, Pool::waiting)
              .description("Messages that wait for memory")
              .tags(tags)
              .register(meters);
          FunctionCounter.builder("toolgate.memory.refusals", pool, Pool::refusals)
              .description("Requests, replies and connections given up for want of memory")
              .tags(tags)
              .register(meters);
        });
    Gauge.builder(
            "toolgate.buffered.bytes",
            this,
            budget -> budget.pool(Use.REQUESTS).used() + budget.pool(Use.REPLIES).used())
        .description("Bytes of large messages held in memory")
        .register(meters);
    Gauge.builder("toolgate.memory.direct.bytes", NettyParts::directBytes)
        .description("The buffers outside the heap that sockets are read and written through")
        .register(meters);
  }
}
