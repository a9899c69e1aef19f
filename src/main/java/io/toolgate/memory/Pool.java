package io.toolgate.memory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that many owners share. An owner may hold three times what it leaves free, so the first
 * gets three quarters and each later one still finds room. The last eighth is kept for owners with
 * only a few shares, and its last quarter for an owner's first.
 *
 * <p>One waiting share at a time may overdraw the pool. So a message of any size gets its turn, and
 * messages that each hold a part and need more cannot wait for each other for ever. Any thread may
 * use it.
 */
public final class Pool {
  private static final int FEW_SHARES = 4;

  private static final class Account {
    long held;
    int shares;
  }

  private static final Account NOTHING = new Account();

  private final Map<String, Account> accounts = new HashMap<>();
  private final Set<Share> waiting = new LinkedHashSet<>();

  /** Its bytes are not in {@link #counted}, nor in its owner's account. */
  private @Nullable Share overdrawn;

  private long capacity;

  /** What the capacity is to be, once enough has been given back. */
  private long target;

  private boolean lendsMore = true;
  private long counted;
  private long refusals;

  public Pool(long capacity) {
    this.capacity = capacity;
    this.target = capacity;
  }

  /** A share that holds nothing yet. */
  public Share share(String owner) {
    return new Share(owner, false);
  }

  /** One that may be held for hours, and so is never given the last eighth. */
  public Share lastingShare(String owner) {
    return new Share(owner, true);
  }

  public synchronized long capacity() {
    return capacity;
  }

  /**
   * A pool that holds more than its new size shrinks as it empties, and keeps room for newcomers.
   */
  void resize(long bytes, boolean allowOverdraft) {
    List<Runnable> granted;
    synchronized (this) {
      target = bytes;
      lendsMore = allowOverdraft;
      approachTarget();
      granted = admitWaiting();
    }
    granted.forEach(Runnable::run);
  }

  private void approachTarget() {
    capacity = Math.max(target, Math.min(capacity, counted + target / 4));
  }

  public synchronized long used() {
    return counted + (overdrawn == null ? 0 : overdrawn.bytes);
  }

  public synchronized int waiting() {
    return waiting.size();
  }

  public synchronized long waiting(String owner) {
    return waiting.stream().filter(share -> share.owner.equals(owner)).count();
  }

  public synchronized void countRefusal() {
    refusals++;
  }

  synchronized long refusals() {
    return refusals;
  }

  /** Whoever holds least goes first. One that does not fit holds up nobody. */
  private List<Runnable> admitWaiting() {
    List<Runnable> granted = waiting.isEmpty() ? List.of() : new ArrayList<>();
    while (!waiting.isEmpty()) {
      Share next = null;
      for (Share share : waiting) {
        if ((next == null || share.account().held < next.account().held)
            && (share.fits(share.wanted) || share.mayOverdraw())) {
          next = share;
        }
      }
      if (next == null) {
        break;
      }
      granted.add(next.whenGranted);
      next.stopWaiting();
      next.become(next.wanted, !next.fits(next.wanted));
    }
    return granted;
  }

  /** What one connection, request or message holds. */
  public final class Share {
    private final String owner;
    private final boolean lasting;

    /** Its owner's account, while that counts it. */
    private @Nullable Account charged;

    private long bytes;
    private long wanted;
    private Runnable whenGranted = () -> {};

    private Share(String owner, boolean lasting) {
      this.lasting = lasting;
      this.owner = owner;
    }

    /**
     * Holds {@code total} bytes from now on, if that is possible at once; less always is. Either
     * way it stops waiting.
     */
    public boolean tryHold(long total) {
      List<Runnable> granted;
      synchronized (Pool.this) {
        if (!waiting.isEmpty()) {
          stopWaiting();
        }
        if (total > bytes && !fits(total) && !equals(overdrawn)) {
          return false;
        }
        boolean mayFree = total < bytes || equals(overdrawn);
        become(total, equals(overdrawn) && total > 0 && !fits(total));
        granted = mayFree ? admitWaiting() : List.of();
      }
      if (!granted.isEmpty()) {
        granted.forEach(Runnable::run);
      }
      return true;
    }

    /** Runs {@code then}, now or later and on any thread, once it holds {@code total} bytes. */
    public void await(long total, Runnable then) {
      List<Runnable> granted;
      synchronized (Pool.this) {
        wanted = total;
        whenGranted = then;
        waiting.add(this);
        granted = admitWaiting();
      }
      granted.forEach(Runnable::run);
    }

    /** Gives back all, and stops waiting. */
    public void release() {
      tryHold(0);
    }

    private void stopWaiting() {
      waiting.remove(this);
      // The callback would keep its message in memory for as long as this share is.
      whenGranted = () -> {};
    }

    private Account account() {
      return charged != null ? charged : accounts.getOrDefault(owner, NOTHING);
    }

    private long countedBytes() {
      return equals(overdrawn) ? 0 : bytes;
    }

    private boolean fits(long total) {
      Account account = account();
      long more = total - countedBytes();
      long free = capacity - counted - more;
      int others = lasting ? FEW_SHARES : account.shares - Long.signum(countedBytes());
      long keptFree = capacity / 8 * Math.min(others, FEW_SHARES) / FEW_SHARES;
      return (more <= 0 && !equals(overdrawn))
          || (account.held + more <= 3 * free && free >= keptFree);
    }

    /** A small newcomer needs no such help, and might keep it from those that do. */
    private boolean mayOverdraw() {
      return overdrawn == null
          ? lendsMore && (bytes > 0 || wanted > capacity / 4)
          : equals(overdrawn);
    }

    private void become(long total, boolean overdraws) {
      long before = countedBytes();
      long after = overdraws ? 0 : total;
      if (overdraws || equals(overdrawn)) {
        overdrawn = overdraws ? this : null;
      }
      bytes = total;
      if (before != after) {
        Account account =
            charged != null ? charged : accounts.computeIfAbsent(owner, name -> new Account());
        charged = after == 0 ? null : account;
        counted += after - before;
        approachTarget();
        account.held += after - before;
        account.shares += Long.signum(after) - Long.signum(before);
        if (account.shares == 0) {
          accounts.remove(owner);
        }
      }
    }
  }
}
