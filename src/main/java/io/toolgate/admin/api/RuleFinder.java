package io.toolgate.admin.api;

import io.toolgate.admin.ApiException;
import io.toolgate.config.Server;
import io.toolgate.identity.Grant;
import io.toolgate.identity.Identities;
import io.toolgate.identity.Issuer;
import io.toolgate.policy.Rules;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the policy that a pointer means. Every grant on a server may have the same pointer. */
record RuleFinder(Server server, Identities identities) {

  /**
   * The policy that decided, if it is still in force; else the one that stands in its place.
   *
   * @param digest the start of the deciding policy's digest
   * @throws ApiException if no policy has the rule, or if it would be a guess which one is meant
   */
  Rules policyWith(String pointer, @Nullable String identity, @Nullable String digest) {
    Optional<Rules> unchanged =
        policiesOf(identity)
            .filter(rules -> digest != null && rules.digest().startsWith(digest))
            .findFirst();
    List<Rules> candidates =
        unchanged
            .map(Stream::of)
            .orElseGet(() -> policiesOf(identity))
            .filter(rules -> rules.source(pointer).isPresent())
            .toList();
    if (candidates.isEmpty()) {
      throw ApiException.notFound(
          digest != null && unchanged.isEmpty()
              ? "The policy has changed since it decided, and does not spell out this rule."
              : "The policy does not spell out this rule: it is implied, or was removed.");
    }
    boolean triedInOrder =
        digest == null && identity != null && identities.callingAs(identity).isPresent();
    if (!triedInOrder
        && candidates.stream().map(rules -> rules.source(pointer)).distinct().count() > 1) {
      throw ApiException.notFound(
          (digest == null ? "" : "The policy has changed since it decided. ")
              + "Several grants have a rule at this pointer, and it is not known which one is meant.");
    }
    return candidates.get(0);
  }

  /** What may apply to an identity, or to anybody, and last the server's own policy. */
  private Stream<Rules> policiesOf(@Nullable String identity) {
    Stream<Grant> named =
        (identity == null ? identities.names() : List.of(identity))
            .stream()
                .flatMap(name -> identities.callingAs(name).stream())
                .flatMap(caller -> caller.grants(server.name()).stream());
    Stream<Grant> claimed =
        identities.issuers().stream()
            .filter(issuer -> identity == null || identity.startsWith(issuer.identityOf("")))
            .flatMap(this::grantsOf);
    return Stream.concat(
        Stream.concat(named, claimed).map(Grant::rules), Stream.of(server.policy()));
  }

  private Stream<Grant> grantsOf(Issuer issuer) {
    return issuer.rules().stream()
        .flatMap(rule -> rule.grants().getOrDefault(server.name(), List.of()).stream());
  }
}
