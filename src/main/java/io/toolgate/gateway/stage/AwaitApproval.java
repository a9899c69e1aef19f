package io.toolgate.gateway.stage;

import io.toolgate.approval.Approval;
import io.toolgate.approval.ApprovalState;
import io.toolgate.approval.Approvals;
import io.toolgate.approval.Claim;
import io.toolgate.approval.HeldCall;
import io.toolgate.approval.Resolution;
import io.toolgate.approval.Waiter;
import io.toolgate.audit.Outcome;
import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Judgement;
import io.toolgate.gateway.call.Ledger;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.gateway.session.Owner;
import io.toolgate.json.JsonValue;
import io.toolgate.limit.BucketStore;
import io.toolgate.limit.Draw;
import io.toolgate.limit.Take;
import io.toolgate.mcp.Methods;
import io.toolgate.mcp.Replies;
import io.toolgate.policy.Decision;
import io.vertx.core.Future;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Holds a call for a person. An approved call goes round once more, so that the configuration in
 * force then has the last word, and takes its approval and its tokens together.
 */
public final class AwaitApproval implements Stage {
  private static final long PROGRESS_MILLIS = 5000;

  private final Approvals approvals;
  private final BucketStore buckets;
  private final Ledger ledger;
  private final Supplier<String> whereToApprove;

  public AwaitApproval(
      Approvals approvals, BucketStore buckets, Ledger ledger, Supplier<String> whereToApprove) {
    this.approvals = approvals;
    this.buckets = buckets;
    this.ledger = ledger;
    this.whereToApprove = whereToApprove;
  }

  @Override
  public Future<Step> apply(Call call) {
    Judgement judgement = call.judgement();
    if (!(judgement.decision() instanceof Decision.Hold hold) || !judgement.isChargeable()) {
      return PROCEED;
    }
    Owner owner = call.route().owner();
    var held =
        new HeldCall(
            owner.identity(),
            owner.server(),
            Objects.requireNonNull(call.message().subject()),
            call.message().params(),
            hold,
            judgement.standing().definitionDigest());
    List<Draw> draws = TakeTokens.draws(call, hold.charges());
    String approvalId = judgement.approvalId();
    Future<Step> step =
        approvalId != null
            ? approvals.claim(approvalId, held, draws).map(claim -> claimed(call, hold, claim))
            : buckets
                .peek(draws)
                .compose(
                    take ->
                        take instanceof Take.Refused refused
                            ? judgement
                                .refuse(call.route(), TakeTokens.limited(call, refused))
                                .now()
                            : ask(call, held));
    return step.otherwise(
        failure -> judgement.refuse(call.route(), Refusal.storeDown(hold.rule(), failure)));
  }

  private Future<Step> ask(Call call, HeldCall held) {
    Decision.Hold hold = held.hold();
    if (call.route().isShadow() || call.responder().isOver()) {
      return call.judgement()
          .refuse(call.route(), new Refusal(Outcome.HELD, hold.rule(), hold.reason(), 0, null))
          .now();
    }
    Waiter waiter = approvals.await(held, call.route().settings().approvals().waitTime());
    call.whileHeld(waiter::cancel);
    waiter
        .opened()
        .onSuccess(
            approval -> {
              if (approval.state() == ApprovalState.PENDING) {
                ledger.refused(call, pending(hold, approval));
                call.startHeartbeats();
                reportProgress(call, waiter, 1);
              }
            });
    return waiter
        .resolution()
        .map(
            resolution -> {
              call.whileHeld(null);
              call.startWorking();
              return resolved(call, hold, resolution);
            });
  }

  /** In thousandths, because progress must keep rising when the server's own takes over. */
  private static void reportProgress(Call call, Waiter waiter, int count) {
    JsonValue token = call.message().progressToken();
    if (token == null
        || !call.responder().acceptsEvents()
        || call.responder().isOver()
        || waiter.resolution().isComplete()) {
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
        .setTimer(PROGRESS_MILLIS, fired -> reportProgress(call, waiter, count + 1));
  }

  private Step resolved(Call call, Decision.Hold hold, Resolution resolution) {
    if (resolution instanceof Resolution.Approved approved) {
      call.judgement().approvalId(approved.approval().id());
      return Step.Flow.RECONSIDER;
    } else if (resolution instanceof Resolution.Pending pending) {
      // It was recorded as held when the wait began.
      call.responder().finish(200, pending(hold, pending.approval()).answer(call.message()));
      return Step.Flow.DONE;
    } else if (resolution instanceof Resolution.Rejected rejected) {
      Approval.Ruling ruling = rejected.approval().ruling();
      String why = ruling == null || ruling.reason().isBlank() ? "." : ": " + ruling.reason();
      return Refusal.denied(hold.rule(), "an approver rejected this call" + why)
          .about(rejected.approval().id());
    } else if (resolution instanceof Resolution.Expired expired) {
      return Refusal.denied(hold.rule(), "the approval expired before anybody gave it.")
          .about(expired.approval().id());
    } else if (resolution instanceof Resolution.AlreadyRun run) {
      return alreadyRun(hold).about(run.approval().id());
    } else if (resolution instanceof Resolution.Voided voided) {
      return voided(hold).about(voided.approval().id());
    }
    return Refusal.denied(hold.rule(), ((Resolution.TooMany) resolution).reason());
  }

  private static Step claimed(Call call, Decision.Hold hold, Claim claim) {
    if (claim instanceof Claim.Claimed claimed) {
      call.judgement().tokens(claimed.granted());
      return Step.Flow.PROCEED;
    } else if (claim instanceof Claim.Limited limited) {
      return TakeTokens.limited(call, limited.refused());
    }
    return claim instanceof Claim.AlreadyRun ? alreadyRun(hold) : voided(hold);
  }

  private Refusal pending(Decision.Hold hold, Approval approval) {
    String reason =
        "%s It has not run. A person can approve it %s (approval %s). Repeat exactly the same call later: it runs once it is approved."
            .formatted(hold.reason(), whereToApprove.get(), approval.id());
    return new Refusal(Outcome.HELD, hold.rule(), reason, 0, approval.id());
  }

  private static Refusal alreadyRun(Decision.Hold hold) {
    return Refusal.denied(
        hold.rule(),
        "this call was approved and has already run, through another request. Do not repeat it.");
  }

  private static Refusal voided(Decision.Hold hold) {
    return Refusal.denied(
        hold.rule(),
        "the approval is void: it has expired, or the rule, the tool or the caller's access has changed.");
  }
}
