package io.toolgate.gateway.call;

import io.vertx.core.Future;
import java.util.function.Predicate;

/** One job in the pipeline. It runs, and its future completes, on the call's context. */
public interface Stage {
  Future<Step> PROCEED = Step.Flow.PROCEED.now();
  Future<Step> DONE = Step.Flow.DONE.now();

  Future<Step> apply(Call call);

  /** Runs the stages one after the other, until one of them does not proceed. */
  static Stage inOrder(Stage... stages) {
    return call -> runFrom(0, stages, call);
  }

  /** Runs the stages for the calls that pass a test, and lets the others proceed. */
  static Stage when(Predicate<Call> applies, Stage... stages) {
    return call -> applies.test(call) ? runFrom(0, stages, call) : PROCEED;
  }

  /** A loop, so that the many stages that need not wait cost no callback. */
  private static Future<Step> runFrom(int first, Stage[] stages, Call call) {
    for (int index = first; index < stages.length; index++) {
      if (call.responder().isOver()) {
        return Step.Flow.ABANDONED.now();
      }
      Future<Step> step = stages[index].apply(call);
      if (index == stages.length - 1) {
        return step;
      } else if (!step.isComplete()) {
        int next = index + 1;
        return step.compose(
            done -> done == Step.Flow.PROCEED ? runFrom(next, stages, call) : done.now());
      } else if (step.result() != Step.Flow.PROCEED) {
        return step;
      }
    }
    return PROCEED;
  }
}
