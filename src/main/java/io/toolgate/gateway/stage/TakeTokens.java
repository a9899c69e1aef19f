package io.toolgate.gateway.stage;

import static java.util.Objects.requireNonNull;

import io.toolgate.approval.Approvals;
import io.toolgate.approval.Claim;
import io.toolgate.approval.HeldCall;
import io.toolgate.decision.Ruling;
import io.toolgate.fatal.Fatal;
import io.toolgate.gateway.call.Admission;
import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.gateway.session.Seals;
import io.toolgate.limit.BucketStore;
import io.toolgate.limit.Draw;
import io.toolgate.limit.Take;
import io.toolgate.policy.Decision;
import io.toolgate.vertx.AtOnce;
import io.vertx.core.Future;
import java.util.List;

/** Charges a call to its buckets, all of them or none. An approval is used up in the same step. */
public record TakeTokens(BucketStore buckets, Approvals approvals, Seals seals) implements Stage {

  @Override
  public Future<Step> apply(Call call) {
    Admission admission = call.admission();
    Ruling ruling = admission.ruling();
    HeldCall held = HeldCall.of(ruling);
    if (!admission.isChargeable() || (held == null && ruling.decision().charges().isEmpty())) {
      return PROCEED;
    }
    List<Draw> draws = ruling.draws(call.membership().name());
    Future<Step> taken =
        held == null
            ? AtOnce.map(buckets.take(draws), take -> taken(call, take))
            : claim(call, held, draws);
    return taken.succeeded()
        ? taken
        : taken
            .onFailure(Fatal::ifError)
            .otherwise(
                failure ->
                    held == null && call.route().settings().failOpen()
                        ? Step.Flow.PROCEED
                        : call.refuse(Refusal.storeDown(failure)));
  }

  /** An agent that leaves while a large call is digested keeps its approval. */
  private Future<Step> claim(Call call, HeldCall held, List<Draw> draws) {
    String id = requireNonNull(call.admission().approvalId());
    return seals
        .sealer()
        .compose(sealer -> call.compute(held.params().length(), held.keyedBy(sealer)::stored))
        .compose(
            stored ->
                call.responder().isOver()
                    ? Step.Flow.ABANDONED.now()
                    : approvals
                        .claim(id, stored, draws)
                        .map(claim -> claimed(call, id, held.hold(), claim)));
  }

  private Step claimed(Call call, String id, Decision.Hold hold, Claim claim) {
    if (claim instanceof Claim.Claimed claimed) {
      call.holdings().approval(ending -> approvals.end(id, ending));
      return taken(call, claimed.granted());
    } else if (claim instanceof Claim.Limited limited) {
      return taken(call, limited.refused());
    }
    return claim instanceof Claim.AlreadyRun
        ? AwaitApproval.alreadyRun(hold)
        : AwaitApproval.voided(hold);
  }

  private Step taken(Call call, Take take) {
    if (!(take instanceof Take.Granted granted)) {
      return call.refuse(Refusal.of(call.admission().ruling().given(take)));
    } else if (!granted.draws().isEmpty()) {
      // If the store fails then, the tokens stay spent, which errs on the safe side.
      call.holdings().tokens(() -> buckets.giveBack(granted));
    }
    return Step.Flow.PROCEED;
  }
}
