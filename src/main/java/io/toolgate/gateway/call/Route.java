package io.toolgate.gateway.call;

import io.toolgate.config.Settings;
import io.toolgate.gateway.server.Deployment;
import io.toolgate.gateway.server.RunningServer;
import io.toolgate.gateway.server.ToolView;
import io.toolgate.gateway.session.Owner;
import io.toolgate.identity.Caller;
import io.toolgate.identity.Grant;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Rules;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who calls which server, under which deployment. There is at least one grant. */
public record Route(
    Deployment deployment, RunningServer server, Caller caller, List<Grant> grants, Owner owner) {
  /** A decision, with the grant whose rules made it. */
  public record Ruling(Grant grant, Decision decision) {}

  /** Null if the caller has no grant for the server. */
  public static @Nullable Route of(Deployment deployment, RunningServer server, Caller caller) {
    List<Grant> grants = caller.grants(server.name());
    return grants.isEmpty()
        ? null
        : new Route(deployment, server, caller, grants, new Owner(caller.name(), server.name()));
  }

  @SuppressWarnings("ReferenceEquality") // Each reload makes a new one; comparing them is slow.
  public boolean isUnder(Deployment current) {
    return deployment == current;
  }

  /** The same caller and server under a later deployment; null if access is gone. */
  public @Nullable Route under(Deployment later) {
    RunningServer same = later.server(server.name());
    Optional<Caller> readmitted = later.configuration().identities().readmit(caller);
    return same == null || readmitted.isEmpty() ? null : of(later, same, readmitted.get());
  }

  /** The first grant that allows serves; failing that the first that holds, else the first. */
  public Ruling decide(Function<Rules, Decision> question) {
    Ruling best = null;
    for (Grant grant : grants) {
      Decision decision = question.apply(grant.rules());
      if (decision instanceof Decision.Allow) {
        return new Ruling(grant, decision);
      } else if (best == null
          || (decision instanceof Decision.Hold && best.decision instanceof Decision.Deny)) {
        best = new Ruling(grant, decision);
      }
    }
    return Objects.requireNonNull(best);
  }

  /** The refusal, if no grant lets this method pass. */
  public Decision.@Nullable Deny denial(String method) {
    return decide(rules -> rules.method(method)).decision instanceof Decision.Deny deny
        ? deny
        : null;
  }

  public boolean anyGrant(Predicate<Rules> test) {
    for (Grant grant : grants) {
      if (test.test(grant.rules())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the caller is sure to be shown the same tools on both routes. */
  boolean listsLike(Route other) {
    return digests().equals(other.digests())
        && isShadow() == other.isShadow()
        && Objects.equals(server.config().pins(), other.server.config().pins());
  }

  private List<String> digests() {
    return grants.stream().map(grant -> grant.rules().digest()).toList();
  }

  public boolean needsDefinitions() {
    return anyGrant(server::needsDefinitions);
  }

  /** Lists are served by the first grant, so its view is the one that agents know. */
  public ToolView view() {
    return server.link().view(grants.get(0).headers());
  }

  public boolean isShadow() {
    return server.config().shadow();
  }

  public Settings settings() {
    return deployment.configuration().settings();
  }
}
