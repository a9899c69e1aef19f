package io.toolgate.store.redis;

import io.toolgate.fatal.Fatal;
import io.toolgate.time.SteadyClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;

/** Deletes the keys that have lapsed. Every process does, and none needs another. */
final class RedisSweeper {
  /** Keeps one script short, since Redis does nothing else meanwhile. */
  private static final int BATCH = 500;

  /** Even a short session sweeps once. */
  private static final long FIRST_MILLIS = 1_000;

  private static final long PERIOD_MILLIS = 30_000;

  private final RedisSession redis;
  private final Script script = Script.load("sweep");

  RedisSweeper(RedisSession redis) {
    this.redis = redis;
  }

  /** Gives the timer. The session reports a failure as the store's, and the next sweep makes up. */
  long start(Vertx vertx) {
    return vertx.setPeriodic(FIRST_MILLIS, PERIOD_MILLIS, due -> sweep().onFailure(Fatal::ifError));
  }

  Future<Void> sweep() {
    Promise<Void> done = Promise.promise();
    sweepBatches(done);
    return done.future();
  }

  private void sweepBatches(Promise<Void> done) {
    redis
        .run(new ScriptCall(script).number(SteadyClock.SETTLING.toMillis()).number(BATCH))
        .onFailure(done::fail)
        .onSuccess(
            swept -> {
              if (swept.toInteger() < BATCH) {
                done.complete();
              } else {
                sweepBatches(done);
              }
            });
  }
}
