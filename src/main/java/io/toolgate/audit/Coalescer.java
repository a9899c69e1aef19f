package io.toolgate.audit;

import io.toolgate.decision.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a flood of refusals or failed authentications from filling the disk and pushing older
 * records out. Each source has an allowance of bytes, and so have all sources together. Past it,
 * events are only counted, and the counts are written at intervals that grow while the flood lasts.
 */
final class Coalescer {
  private static final long SOURCE_BURST_BYTES = 512 << 10;
  private static final long SOURCE_BYTES_PER_SECOND = 64;
  private static final long SHARED_BURST_BYTES = 4 << 20;
  private static final long SHARED_BYTES_PER_SECOND = 128;
  private static final int MAX_SOURCES = 1024;
  private static final int MAX_DETAILED_KINDS = 8;
  private static final int MAX_KINDS = 24;
  private static final int MAX_DETAIL_LENGTH = 128;
  private static final long FIRST_INTERVAL_MILLIS = 1000;
  private static final long LAST_INTERVAL_MILLIS = 64_000;

  /** What the events in a count have in common. Failed authentications have no outcome. */
  record Kind(
      @Nullable Outcome outcome,
      @Nullable String port,
      @Nullable String identity,
      @Nullable String remote,
      @Nullable String server,
      @Nullable String method,
      @Nullable String tool,
      @Nullable String rule,
      @Nullable String policyDigest,
      @Nullable String reason) {

    static Kind of(AuditEvent event) {
      if (event instanceof DecisionEvent refusal) {
        return new Kind(
            refusal.outcome(),
            null,
            refusal.identity(),
            null,
            refusal.server(),
            brief(refusal.method()),
            brief(refusal.tool()),
            refusal.rule(),
            refusal.policyDigest(),
            null);
      }
      var failure = (AuthFailureEvent) event;
      return new Kind(
          null,
          failure.port(),
          failure.identity(),
          failure.remote(),
          brief(failure.server()),
          null,
          null,
          null,
          null,
          brief(failure.reason()));
    }

    // Long text is dropped, not clipped: half a secret would get past the masker.
    private static @Nullable String brief(@Nullable String text) {
      return text != null && text.length() <= MAX_DETAIL_LENGTH ? text : null;
    }

    Kind withoutDetail() {
      return new Kind(outcome, port, identity, remote, null, null, null, null, null, null);
    }

    Kind withoutOrigin() {
      return new Kind(outcome, port, null, null, null, null, null, null, null, null);
    }
  }

  record Tally(Kind kind, long count, long sinceMillis) {}

  private final Allowance shared = new Allowance(SHARED_BURST_BYTES, SHARED_BYTES_PER_SECOND);
  private final Map<String, Allowance> sources = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Kind, Tally> tallies = new LinkedHashMap<>();
  private long intervalMillis = FIRST_INTERVAL_MILLIS;
  private long dueMillis;

  /** Who would be charged for this event; null if it must always be written in full. */
  static @Nullable String sourceOf(AuditEvent event) {
    if (event instanceof DecisionEvent decision) {
      return decision.refused() ? "identity " + decision.identity() : null;
    }
    // Addresses are cheap to come by, so failed authentications share one allowance for each port.
    return event instanceof AuthFailureEvent failure ? "port " + failure.port() : null;
  }

  boolean hasRoom(String source, long millis) {
    return shared.isLeft(millis) && allowance(source).isLeft(millis);
  }

  void charge(String source, int bytes) {
    shared.spend(bytes);
    allowance(source).spend(bytes);
  }

  void count(AuditEvent event, long millis) {
    if (tallies.isEmpty()) {
      boolean sameFlood = millis - dueMillis < LAST_INTERVAL_MILLIS;
      intervalMillis =
          sameFlood ? Math.min(2 * intervalMillis, LAST_INTERVAL_MILLIS) : FIRST_INTERVAL_MILLIS;
      dueMillis = millis + intervalMillis;
    }
    Kind kind = Kind.of(event);
    if (!tallies.containsKey(kind) && tallies.size() >= MAX_DETAILED_KINDS) {
      kind = kind.withoutDetail();
    }
    if (!tallies.containsKey(kind) && tallies.size() >= MAX_KINDS) {
      kind = kind.withoutOrigin();
    }
    tallies.merge(
        kind,
        new Tally(kind, 1, millis),
        (sum, one) -> new Tally(sum.kind(), sum.count() + 1, sum.sinceMillis()));
  }

  boolean isDue(long millis) {
    // The second case is a clock that was set back.
    return !tallies.isEmpty() && (millis >= dueMillis || dueMillis - millis > LAST_INTERVAL_MILLIS);
  }

  /** Hands over the counts and starts afresh. */
  List<Tally> drain() {
    var drained = new ArrayList<>(tallies.values());
    tallies.clear();
    return drained;
  }

  private Allowance allowance(String source) {
    if (sources.size() >= MAX_SOURCES && !sources.containsKey(source)) {
      sources.remove(sources.keySet().iterator().next());
    }
    return sources.computeIfAbsent(
        source, unused -> new Allowance(SOURCE_BURST_BYTES, SOURCE_BYTES_PER_SECOND));
  }

  /**
   * A token bucket that may be overdrawn, since a record's size is known only once it is written.
   */
  private static final class Allowance {
    private final long burst;
    private final long perSecond;
    private long bytes;
    private long refilledSecond;

    Allowance(long burst, long perSecond) {
      this.burst = burst;
      this.perSecond = perSecond;
      this.bytes = burst;
    }

    boolean isLeft(long millis) {
      long second = millis / 1000;
      bytes = Math.min(burst, bytes + Math.max(0, second - refilledSecond) * perSecond);
      refilledSecond = second;
      return bytes > 0;
    }

    void spend(int amount) {
      bytes -= amount;
    }
  }
}
