package io.toolgate.dryrun;

import io.toolgate.limit.Draw;
import io.toolgate.limit.MemoryBuckets;
import io.toolgate.limit.Take;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Explanation;
import io.toolgate.policy.Limit;
import io.toolgate.policy.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The gateway's own evaluator and buckets, on a clock that moves only when told. */
public final class Simulator {
  private Instant now;
  private final MemoryBuckets buckets = new MemoryBuckets(() -> now);

  /** Every bucket starts full. */
  public Simulator(Instant start) {
    now = start;
  }

  void advance(Duration duration) {
    now = now.plus(duration);
  }

  public Result send(Access access, String session, Request request) {
    Optional<Decision.Deny> refusal = request.refusal(access);
    if (refusal.isPresent()) {
      Decision.Deny deny = refusal.get();
      return new Result(Outcome.DENIED, deny.rule(), deny.reason(), Request.plain(deny), null);
    }
    Rules rules = servingGrant(access, request);
    Explanation explanation = request.explain(rules, access);
    Decision decision = explanation.decision();
    if (decision instanceof Decision.Deny deny) {
      return new Result(Outcome.DENIED, deny.rule(), deny.reason(), explanation, rules);
    }
    List<Draw> draws = Draw.all(decision.charges(), access.server(), access.identity(), session);
    boolean waits = decision instanceof Decision.Hold && !request.approved();
    if ((waits ? buckets.peek(draws) : buckets.take(draws)) instanceof Take.Refused refused) {
      return new Result(
          Outcome.LIMITED, refused.draw().limit().rule(), reason(refused), explanation, rules);
    }
    return waits
        ? new Result(
            Outcome.HELD, decision.rule(), ((Decision.Hold) decision).reason(), explanation, rules)
        : new Result(Outcome.ALLOWED, decision.rule(), "", explanation, rules);
  }

  /** The first grant that allows serves; failing that the first that holds, else the first. */
  private static Rules servingGrant(Access access, Request request) {
    return Collections.min(
        access.grants(),
        Comparator.comparingInt(
            rules -> {
              Decision decision = request.explain(rules, access).decision();
              return decision instanceof Decision.Allow
                  ? 0
                  : decision instanceof Decision.Hold ? 1 : 2;
            }));
  }

  private static String reason(Take.Refused refused) {
    Limit limit = refused.draw().limit();
    Duration wait = refused.retryAfter();
    String advice = limit.onDeny() == null ? "" : " " + limit.onDeny();
    return "The limit is "
        + limit.describe()
        + (wait == null
            ? ", which this call can never fit."
            : "; try again in " + wait.plusMillis(999).toSeconds() + " s.")
        + advice;
  }
}
