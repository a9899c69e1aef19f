package io.toolgate.limit;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to a call that asks for tokens: all of them, or none. */
public sealed interface Take {

  /**
   * Every bucket had room.
   *
   * @param draws what was taken; empty after a peek
   * @param atMillis the store's time, by which a give-back finds the same tokens again
   */
  record Granted(List<Draw> draws, long atMillis) implements Take {
    public static final Granted NOTHING = new Granted(List.of(), 0);
  }

  /**
   * Nothing was taken.
   *
   * @param draw of the draws that do not fit, the one with the longest wait
   * @param retryAfter null if the draw can never fit
   */
  record Refused(Draw draw, @Nullable Duration retryAfter, Cause cause) implements Take {

    public enum Cause {
      /** The bucket lacks the tokens. */
      LIMIT,
      /** The call needs a new bucket, and the store holds as many as it may. */
      TOO_MANY_BUCKETS
    }

    public Refused(Draw draw, @Nullable Duration retryAfter) {
      this(draw, retryAfter, Cause.LIMIT);
    }

    /** For a store that has no room for another bucket. */
    public static Refused tooManyBuckets(Draw draw) {
      return new Refused(draw, Duration.ofSeconds(10), Cause.TOO_MANY_BUCKETS);
    }

    /** The one that makes the caller wait longer; the first on a tie. */
    public static @Nullable Refused longer(@Nullable Refused first, @Nullable Refused second) {
      if (first == null || second == null) {
        return first == null ? second : first;
      }
      Duration wait = first.retryAfter;
      Duration otherWait = second.retryAfter;
      return wait == null || (otherWait != null && wait.compareTo(otherWait) >= 0) ? first : second;
    }
  }
}
