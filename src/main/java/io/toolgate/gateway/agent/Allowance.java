package io.toolgate.gateway.agent;

import java.util.HashMap;
import java.util.Map;

/**
 * Bytes that all identities share, of which each leaves a quarter to the others. A single message
 * may be larger than the rest, and then counts as just that. Not thread-safe.
 */
final class Allowance {
  private final long capacity;
  private final long perIdentity;
  private final Map<String, Long> held = new HashMap<>();
  private long counted;

  Allowance(long capacity) {
    this.capacity = capacity;
    this.perIdentity = capacity - capacity / 4;
  }

  long heldBy(String identity) {
    return held.getOrDefault(identity, 0L);
  }

  /** Whether a message that holds {@code own} bytes may have {@code more}. */
  boolean hasRoom(String identity, long own, long more) {
    long before = heldBy(identity);
    return (before == own || before + more <= perIdentity)
        && counted + growth(before, more) <= capacity;
  }

  /** Negative to give back. */
  void add(String identity, long more) {
    counted += growth(heldBy(identity), more);
    held.merge(identity, more, Long::sum);
    held.remove(identity, 0L);
  }

  private long growth(long before, long more) {
    return Math.min(before + more, perIdentity) - Math.min(before, perIdentity);
  }
}
