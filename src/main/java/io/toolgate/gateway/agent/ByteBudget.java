package io.toolgate.gateway.agent;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Bounds the bytes of large messages held in memory at once. Small messages need no share, so an
 * identity that sends large ones cannot hold them up.
 */
public final class ByteBudget {
  /** Up to this size a message takes nothing from the budget. */
  public static final int FREE_BYTES = 64 * 1024;

  /** About what Vert.x reads of a paused request before it stops. */
  private static final long READ_AHEAD_BYTES = 512 * 1024;

  private final Allowance held;
  private final Allowance readAhead;
  private final List<Share> waiting = new ArrayList<>();
  private long used;

  public ByteBudget(long capacity) {
    held = new Allowance(capacity);
    readAhead =
        new Allowance(Math.max(16 * READ_AHEAD_BYTES, Math.min(capacity, 1024 * READ_AHEAD_BYTES)));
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
          Collections.min(waiting, Comparator.comparingLong(share -> held.heldBy(share.identity)));
      if (!next.tryGrow(next.wanted)) {
        return;
      }
      next.stopWaiting();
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
        if (!held.hasRoom(identity, bytes, more)) {
          return false;
        }
        add(more);
        return true;
      }
    }

    /** Runs {@code action}, on any thread, once the bytes are taken; false if too many wait. */
    public boolean await(long more, Runnable action) {
      synchronized (ByteBudget.this) {
        long ahead = Math.min(more, READ_AHEAD_BYTES);
        if (!readAhead.hasRoom(identity, 0, ahead)) {
          return false;
        }
        readAhead.add(identity, ahead);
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
        stopWaiting();
        add(Math.min(0, kept - bytes));
        admitWaiting();
      }
    }

    private void stopWaiting() {
      if (waiting.remove(this)) {
        readAhead.add(identity, -Math.min(wanted, READ_AHEAD_BYTES));
      }
    }

    private void add(long more) {
      bytes += more;
      used += more;
      held.add(identity, more);
    }
  }
}
