package io.toolgate.gateway;

import io.toolgate.approval.HeldCall;
import io.toolgate.approval.StoredCall;
import io.toolgate.gateway.call.Route;
import io.toolgate.gateway.server.Deployment;
import io.toolgate.gateway.server.RunningServer;
import io.toolgate.identity.Caller;
import io.toolgate.pin.Pin;
import io.toolgate.pin.Pins;
import io.toolgate.policy.Decision;
import io.toolgate.policy.ToolCall;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Picks the approvals that a reload has made void, so that nobody is asked to decide them. Where it
 * cannot tell, it leaves one be: running the call checks the terms again anyway.
 */
final class OutdatedApprovals implements Predicate<StoredCall> {
  private final Deployment deployment;

  OutdatedApprovals(Deployment deployment) {
    this.deployment = deployment;
  }

  @Override
  public boolean test(StoredCall stored) {
    RunningServer server = deployment.server(stored.server());
    Optional<Caller> caller = deployment.configuration().identities().named(stored.identity());
    Route route =
        server == null || caller.isEmpty() ? null : Route.of(deployment, server, caller.get());
    if (route == null) {
      // Another gateway on the same store may serve it, or the identity is an OIDC subject.
      return false;
    }
    Pins pins = route.server().config().pins();
    Optional<Pin> pin = pins == null ? Optional.empty() : pins.find(stored.tool());
    if (pin.isEmpty() && route.needsDefinitions()) {
      return false;
    }
    var call = new ToolCall(stored.tool(), stored.arguments(), pin.map(Pin::category).orElse(null));
    return !(route.decide(rules -> rules.tool(call)).decision() instanceof Decision.Hold hold)
        || !new HeldCall(
                stored.identity(),
                stored.server(),
                stored.tool(),
                stored.params(),
                hold,
                pin.map(Pin::digest).orElse(""))
            .terms()
            .equals(stored.terms());
  }
}
