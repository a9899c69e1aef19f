package io.toolgate.gateway.agent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the bytes of large messages held in memory at once. Small messages need no share, so an
 * identity that sends large ones cannot hold them up.
 */
public final class ByteBudget {
  /** Up to this size a message takes nothing from the budget. */
  public static final int FREE_BYTES = 64 * 1024;

  private static final int MAX_WAITING = 1024;

  private final long capacity;
  private final List<Share> waiting = new ArrayList<>();
  private final Map<String, Long> heldByIdentity = new HashMap<>();
  private long used;

  public ByteBudget(long capacity) {
    this.capacity = capacity;
  }

  public synchronized long used() {
    return used;
  }

  /** A share that holds nothing yet. */
  public Share share(String identity) {
    return new Share(identity);
  }

  /**
   * Whoever holds least goes first, and nobody overtakes them, so large requests get their turn.
   */
  private void admitWaiting() {
    while (!waiting.isEmpty()) {
      Share next =
          Collections.min(
              waiting,
              Comparator.comparingLong(share -> heldByIdentity.getOrDefault(share.identity, 0L)));
      if (!next.tryGrow(next.wanted)) {
        return;
      }
      waiting.remove(next);
      next.whenGranted.run();
    }
  }

  /** What one message holds. */
  public final class Share {
    private final String identity;
    private long bytes;
    private long wanted;
    private Runnable whenGranted = () -> {};

    private Share(String identity) {
      this.identity = identity;
    }

    /** Takes more bytes if they are free now. One message alone may exceed the budget. */
    public boolean tryGrow(long more) {
      synchronized (ByteBudget.this) {
        if (used + more > capacity && used > bytes) {
          return false;
        }
        add(more);
        return true;
      }
    }

    /** Runs {@code action}, on any thread, once the bytes are taken; false if too many wait. */
    public boolean await(long more, Runnable action) {
      synchronized (ByteBudget.this) {
        if (waiting.size() >= MAX_WAITING) {
          return false;
        }
        wanted = more;
        whenGranted = action;
        waiting.add(this);
        admitWaiting();
        return true;
      }
    }

    /** Gives back all but {@code kept} bytes, and stops waiting. */
    public void shrinkTo(long kept) {
      synchronized (ByteBudget.this) {
        waiting.remove(this);
        add(Math.min(0, kept - bytes));
        admitWaiting();
      }
    }

    private void add(long more) {
      bytes += more;
      used += more;
      heldByIdentity.merge(identity, more, Long::sum);
      heldByIdentity.remove(identity, 0L);
    }
  }
}
