package io.toolgate.risk.server;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a server apart from its tools.
 *
 * @param revision the protocol revision that it spoke; null if it was not contacted
 */
public record Profile(
    List<Fact> facts, AuthPosture auth, @Nullable String revision, List<String> capabilities) {

  /** A server that was not contacted. */
  public static Profile offline(List<Fact> facts) {
    return new Profile(facts, AuthPosture.UNKNOWN, null, List.of());
  }

  /** What toolgate saw for itself. */
  public List<Fact> evidence() {
    return facts.stream().filter(fact -> !fact.kind().isClaim()).toList();
  }

  /** What the server says of itself. */
  public List<Fact> claims() {
    return facts.stream().filter(fact -> fact.kind().isClaim()).toList();
  }

  public Optional<String> fact(Fact.Kind kind) {
    return facts.stream().filter(fact -> fact.kind() == kind).map(Fact::value).findFirst();
  }
}
