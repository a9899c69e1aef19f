package io.toolgate.gateway.stage;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Judgement;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.gateway.session.Owner;
import io.toolgate.gateway.session.Rounds;
import io.toolgate.limit.BucketStore;
import io.toolgate.limit.Draw;
import io.toolgate.limit.Take;
import io.toolgate.mcp.Methods;
import io.toolgate.policy.Charge;
import io.toolgate.policy.Decision;
import io.toolgate.text.Printable;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;

/** Charges an allowed call to its buckets: all of them or none. */
public final class TakeTokens implements Stage {
  private final BucketStore buckets;

  public TakeTokens(BucketStore buckets) {
    this.buckets = buckets;
  }

  @Override
  public Future<Step> apply(Call call) {
    Judgement judgement = call.judgement();
    if (!(judgement.decision() instanceof Decision.Allow allow)
        || allow.charges().isEmpty()
        || !judgement.isChargeable()) {
      return PROCEED;
    } else if (!Rounds.mayHaveRounds(call.message())
        && Methods.known(call.message().method()) != null) {
      // Completing or subscribing asks about a prompt or resource without using it.
      return PROCEED;
    }
    return buckets
        .take(draws(call, allow.charges()))
        .transform(
            result -> {
              if (result.failed()) {
                return call.route().settings().failOpen()
                    ? PROCEED
                    : judgement
                        .refuse(
                            call.route(),
                            Refusal.storeDown(
                                allow.charges().get(0).limit().rule(), result.cause()))
                        .now();
              } else if (result.result() instanceof Take.Granted granted) {
                judgement.tokens(granted);
                return PROCEED;
              }
              return judgement
                  .refuse(call.route(), limited(call, (Take.Refused) result.result()))
                  .now();
            });
  }

  static List<Draw> draws(Call call, List<Charge> charges) {
    Owner owner = call.route().owner();
    // Without a session, the identity is its own session.
    return Draw.all(
        charges,
        owner.server(),
        owner.identity(),
        Objects.requireNonNullElse(call.sessionName(), ""));
  }

  static Refusal limited(Call call, Take.Refused refused) {
    return Refusal.of(
        refused,
        Printable.line(
            Objects.requireNonNullElse(call.message().subject(), call.message().method()), 200));
  }
}
