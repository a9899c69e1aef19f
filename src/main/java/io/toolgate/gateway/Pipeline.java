package io.toolgate.gateway;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.toolgate.audit.Outcome;
import io.toolgate.config.Settings;
import io.toolgate.gateway.agent.RejectedException;
import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Ledger;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.json.JsonValue;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.mcp.ErrorCodes;
import io.toolgate.mcp.MalformedMessageException;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.Replies;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs a call through the stages. It is the one place where their outcomes become replies. */
final class Pipeline {
  private static final Logger LOG = Logger.getLogger(Pipeline.class);

  private final List<Stage> stages;
  private final int reconsiderFrom;
  private final int forward;
  private final int firstJudging;
  private final Ledger ledger;
  private final MeterRegistry meters;

  /**
   * @param reading run once
   * @param admitting run for every request, and again after a wait for approval
   * @param judging the same, for requests that carry a message
   */
  Pipeline(
      List<Stage> reading,
      List<Stage> admitting,
      List<Stage> judging,
      Stage forward,
      Ledger ledger,
      MeterRegistry meters) {
    this.stages =
        Stream.of(reading, admitting, judging, List.of(forward)).flatMap(List::stream).toList();
    this.reconsiderFrom = reading.size();
    this.firstJudging = reading.size() + admitting.size();
    this.forward = stages.size() - 1;
    this.ledger = ledger;
    this.meters = meters;
  }

  void run(Call call) {
    runFrom(call, 0);
  }

  private void runFrom(Call call, int first) {
    int next = first;
    while (next >= 0) {
      if (call.responder().isOver()) {
        ledger.abandoned(call);
        return;
      }
      int index = next == firstJudging && call.messageIfAny() == null ? forward : next;
      Future<Step> step = attempt(stages.get(index), call);
      if (!step.isComplete()) {
        step.onComplete(result -> runFrom(call, follow(call, result, index)));
        return;
      }
      next = follow(call, step, index);
    }
  }

  private static Future<Step> attempt(Stage stage, Call call) {
    try {
      return stage.apply(call);
    } catch (RuntimeException e) {
      return Future.failedFuture(e);
    }
  }

  /** The next stage, or -1 if there is none. */
  private int follow(Call call, AsyncResult<Step> result, int index) {
    Step step = result.succeeded() ? result.result() : translate(call, result.cause());
    if (step == Step.Flow.PROCEED) {
      return index + 1;
    } else if (step == Step.Flow.RECONSIDER) {
      return reconsiderFrom;
    } else if (step instanceof Refusal refusal) {
      refuse(call, refusal);
    } else if (step instanceof Step.Rejection rejection) {
      reject(call, call.requestId(), rejection);
    }
    return -1;
  }

  private Step translate(Call call, Throwable failure) {
    if (failure instanceof MalformedMessageException malformed) {
      int status = malformed.code() == ErrorCodes.METHOD_NOT_FOUND ? 404 : 400;
      reject(
          call, malformed.id(), new Step.Rejection(status, malformed.code(), malformed.reason()));
      return Step.Flow.DONE;
    } else if (failure instanceof RejectedException rejected) {
      return Step.Rejection.of(rejected.status(), rejected.reason());
    } else if (failure instanceof StoreUnavailableException) {
      return Refusal.storeDown("store", failure);
    }
    LOG.error("A request was refused because of a fault in the gateway", failure);
    return call.messageIfAny() == null
        ? Step.Rejection.of(503, "the gateway could not read this request")
        : Refusal.denied("error", "the gateway could not evaluate this request.");
  }

  private void refuse(Call call, Refusal refusal) {
    Message message = call.messageIfAny();
    if (message == null) {
      reject(
          call,
          null,
          new Step.Rejection(
              refusal.rule().equals("store") ? 503 : 403, ErrorCodes.REFUSED, refusal.reason()));
      return;
    }
    ledger.giveBack(call);
    ledger.refused(call, refusal);
    call.route().server().meters().timeAdded(call.nanosWorked());
    if (message.isRequest()) {
      call.responder().finish(statusOf(call, refusal), refusal.answer(message));
    } else {
      // Nothing can answer a notification, and clients take an HTTP error for a broken transport.
      call.responder().end(202);
    }
  }

  private static int statusOf(Call call, Refusal refusal) {
    Settings settings = call.route().settings();
    if (!settings.refusalStatuses()
        || settings.stdio() != null
        || refusal.outcome() == Outcome.HELD) {
      return 200;
    } else if (refusal.outcome() == Outcome.DENIED) {
      return 403;
    }
    call.responder().header("retry-after", Long.toString(refusal.retryAfterSeconds()));
    return 429;
  }

  private void reject(Call call, @Nullable JsonValue id, Step.Rejection rejection) {
    if (call.responder().isOver()) {
      return;
    }
    countRejected(rejection.status());
    if (call.routeIfKnown() != null && rejection.status() != 404) {
      ledger.rejected(call, rejection);
    }
    if (rejection.status() == 503 || rejection.status() == 429) {
      call.responder().header("retry-after", "1");
    }
    call.responder()
        .finish(rejection.status(), Replies.error(id, rejection.code(), rejection.reason()));
  }

  void countRejected(int status) {
    Counter.builder("toolgate.rejected.requests")
        .description("Requests turned away before the policy was asked, by HTTP status")
        .tag("status", String.valueOf(status))
        .register(meters)
        .increment();
  }
}
