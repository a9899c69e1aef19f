package io.toolgate.limit;

import io.vertx.core.Future;
import java.util.List;

/**
 * Where token buckets live. The draws of one call name different buckets. A store that cannot
 * answer fails the future with {@link StoreUnavailableException}.
 */
public interface BucketStore {

  /** Takes from all the buckets or from none. It must not be repeated after a failure. */
  Future<Take> take(List<Draw> draws);

  /** What {@link #take} would answer, without taking anything. */
  Future<Take> peek(List<Draw> draws);

  /** Returns, once, the tokens of a call of which not one byte was sent. */
  Future<Void> giveBack(Take.Granted granted);

  /** Up to {@code max} of the buckets that have tokens out, in no particular order. */
  Future<List<BucketLevel>> levels(int max);
}
