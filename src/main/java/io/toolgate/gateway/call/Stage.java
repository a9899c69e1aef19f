package io.toolgate.gateway.call;

import io.vertx.core.Future;

/** One job in the pipeline. It runs, and its future completes, on the call's context. */
public interface Stage {
  Future<Step> PROCEED = Step.Flow.PROCEED.now();
  Future<Step> DONE = Step.Flow.DONE.now();

  Future<Step> apply(Call call);
}
