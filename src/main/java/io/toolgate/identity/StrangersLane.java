package io.toolgate.identity;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Where the signatures of unknown tokens are checked. Anybody can ask for that, so it gets only
 * some of the processors, and forgeries only part of their time.
 */
final class StrangersLane {
  private static final int REST_PER_WORK = 4;

  /** A check that was itself held up, say by a garbage collection, must not cost more for that. */
  private static final long LONGEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final WorkerExecutor workers;

  StrangersLane(Vertx vertx) {
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    workers = vertx.createSharedWorkerExecutor("toolgate-signatures", threads);
  }

  Future<Authentication> check(Callable<Authentication> verification) {
    return workers.executeBlocking(
        () -> {
          long began = System.nanoTime();
          Authentication result = verification.call();
          if (result.equals(AccessToken.BAD_SIGNATURE)) {
            long worked = System.nanoTime() - began;
            LockSupport.parkNanos(Math.min(REST_PER_WORK * worked, LONGEST_REST_NANOS));
          }
          return result;
        },
        false);
  }
}
