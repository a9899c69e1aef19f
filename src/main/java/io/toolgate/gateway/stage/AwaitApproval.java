package io.toolgate.gateway.stage;

import static java.util.Objects.requireNonNull;

import io.toolgate.approval.Approval;
import io.toolgate.approval.ApprovalState;
import io.toolgate.approval.Approvals;
import io.toolgate.approval.HeldCall;
import io.toolgate.approval.HoldOrigin;
import io.toolgate.approval.Resolution;
import io.toolgate.approval.StoredCall;
import io.toolgate.approval.WaitingRoom.Seat;
import io.toolgate.decision.Outcome;
import io.toolgate.decision.Ruling;
import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Observer;
import io.toolgate.gateway.call.OpenCalls;
import io.toolgate.gateway.call.Phase;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.gateway.session.Seals;
import io.toolgate.json.JsonValue;
import io.toolgate.limit.BucketStore;
import io.toolgate.mcp.Methods;
import io.toolgate.mcp.Replies;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Policy;
import io.toolgate.policy.Waiver;
import io.vertx.core.Future;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a call until a person decides, unless a limit would refuse it anyway. */
public record AwaitApproval(
    Approvals approvals,
    Seals seals,
    BucketStore buckets,
    OpenCalls openCalls,
    Observer observer,
    AskClient askClient,
    Supplier<String> whereToApprove)
    implements Stage {
  private static final long PROGRESS_MILLIS = 5000;
  private static final String REPEAT = " The call has not run. Repeat it to ask again.";

  @Override
  public Future<Step> apply(Call call) {
    Ruling ruling = call.admission().ruling();
    HeldCall held = HeldCall.of(ruling);
    if (held == null || !call.admission().isChargeable()) {
      return PROCEED;
    }
    return buckets
        .peek(ruling.draws(call.membership().name()))
        .map(ruling::given)
        .compose(
            checked ->
                checked.isOverLimit() || checked.isShadowed() || call.responder().isOver()
                    ? call.refuse(Refusal.of(checked)).now()
                    : seals.sealer().compose(sealer -> prepare(call, held.keyedBy(sealer))))
        .otherwise(failure -> call.refuse(Refusal.storeDown(failure)));
  }

  private Future<Step> prepare(Call call, HeldCall held) {
    Decision.Hold hold = held.hold();
    int bytes = held.params().length();
    Optional<String> tooLarge = approvals.refuseIfTooLarge(bytes);
    if (tooLarge.isPresent()) {
      return Refusal.denied(hold.rule(), tooLarge.get()).now();
    }
    Policy policy = call.route().server().config().policy();
    Waiver waiver =
        call.route().settings().exceptions()
            ? call.admission().ruling().waiverOfHold().orElse(null)
            : null;
    HoldOrigin origin =
        HoldOrigin.of(
            call.route().deployment().configuration().fileOf(policy), policy, hold, waiver);
    // A block that comes meanwhile has voided the caller's approvals, and would miss a new one.
    return call.compute(bytes, held.from(origin).by(call.route().caller().person())::stored)
        .compose(
            stored ->
                call.responder().isOver() ? Step.Flow.ABANDONED.now() : ask(call, held, stored));
  }

  private Future<Step> ask(Call call, HeldCall held, StoredCall stored) {
    Decision.Hold hold = held.hold();
    Seat seat =
        approvals.await(stored, hold.timeout(), call.route().settings().approvals().waitTime());
    call.enter(new Phase.Held(seat::cancel));
    // Outside a session an id need not be unique, but it is all that a cancellation names.
    openCalls.claimId(call);
    var question = new AtomicReference<AskClient.@Nullable Question>();
    seat.opened()
        .onSuccess(
            approval -> {
              if (approval.state() == ApprovalState.PENDING) {
                observer.on(call, new Observer.Event.Held(pending(hold, approval)));
                call.timing().startHeartbeats();
                askClient
                    .about(call, held, approval)
                    .onSuccess(
                        ready -> {
                          ready.ifPresent(asked -> question.set(put(call, seat, asked)));
                          reportProgress(call, seat, 1);
                        });
              }
            });
    return seat.resolution()
        .map(
            resolution -> {
              call.enter(new Phase.Inside());
              call.timing().restartStopwatch();
              withdraw(call, question.get(), resolution);
              return resolved(call, hold, resolution);
            });
  }

  /** Returns the question if it stays open beside this request. */
  private static AskClient.@Nullable Question put(
      Call call, Seat seat, AskClient.Question question) {
    if (seat.resolution().isComplete()) {
      return null;
    } else if (call.message().namesRevision()) {
      call.responder().finish(200, question.asRound(requireNonNull(call.requestId())));
      seat.cancel();
      return null;
    }
    call.responder().openEvents();
    call.responder().announce(question.asRequest());
    return question;
  }

  /** Closes the client's dialog, so that repeats of the call do not pile them up. */
  private static void withdraw(
      Call call, AskClient.@Nullable Question question, Resolution resolution) {
    if (question != null
        && resolution instanceof Resolution.Reached reached
        && !AskClient.hasAnswered(call, reached.approval())) {
      call.responder().announce(question.withdrawal());
    }
  }

  /** In thousandths, because progress must keep rising when the server's own takes over. */
  private static void reportProgress(Call call, Seat seat, int count) {
    JsonValue token = call.message().progressToken();
    if (token == null
        || !call.responder().acceptsEvents()
        || call.responder().isOver()
        || seat.resolution().isComplete()) {
      return;
    }
    call.responder().openEvents();
    call.responder()
        .announce(
            Replies.notification(
                Methods.PROGRESS,
                "{\"progressToken\":"
                    + token
                    + ",\"progress\":"
                    + BigDecimal.valueOf(count, 3)
                    + ",\"message\":\"Waiting for a person to approve this call\"}"));
    call.context()
        .owner()
        .setTimer(PROGRESS_MILLIS, fired -> reportProgress(call, seat, count + 1));
  }

  private Step resolved(Call call, Decision.Hold hold, Resolution resolution) {
    if (!(resolution instanceof Resolution.Reached reached)) {
      return Refusal.denied(hold.rule(), ((Resolution.TooMany) resolution).reason());
    }
    Approval approval = reached.approval();
    return switch (reached.state()) {
      case APPROVED -> {
        Approval.Ruling given = approval.ruling();
        call.admission(
            call.admission().approvedAs(approval.id(), given == null ? null : given.approver()));
        yield Step.Flow.PROCEED;
      }
      case PENDING -> {
        // It was recorded as held when the wait began.
        call.responder().finish(200, pending(hold, approval).answer(call.message()));
        observer.on(call, new Observer.Event.LeftPending());
        yield Step.Flow.DONE;
      }
      case REJECTED -> Refusal.denied(hold.rule(), approval.rejection()).about(approval.id());
      case EXPIRED ->
          Refusal.denied(
                  hold.rule(),
                  approval.ruling() == null
                      ? "the approval expired before anybody gave it." + REPEAT
                      : "this call was approved, but the approval expired before it was used."
                          + REPEAT)
              .about(approval.id());
      case USED -> alreadyRun(hold).about(approval.id());
      case VOID ->
          (approval.ending() == null ? voided(hold) : voided(hold, approval.ending().clause()))
              .about(approval.id());
    };
  }

  private Refusal pending(Decision.Hold hold, Approval approval) {
    String reason =
        "%s It has not run. A person can approve it %s (approval %s). Repeat exactly the same call later: it runs once it is approved."
            .formatted(hold.reason(), whereToApprove.get(), approval.id());
    return new Refusal(Outcome.HELD, hold.rule(), reason, 0, approval.id());
  }

  static Refusal alreadyRun(Decision.Hold hold) {
    return Refusal.denied(
        hold.rule(),
        "this call was approved and has already run, or been tried, through another request, which gets the result. Do not repeat it.");
  }

  static Refusal voided(Decision.Hold hold) {
    return voided(hold, "it has expired, or the rule, the tool or the caller's access has changed");
  }

  private static Refusal voided(Decision.Hold hold, String cause) {
    return Refusal.denied(hold.rule(), "the approval is void: " + cause + "." + REPEAT);
  }
}
