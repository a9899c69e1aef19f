package io.toolgate.policy;

import io.toolgate.crypto.Digests;
import java.util.List;
import java.util.stream.Stream;

/** Where several rules hold one call, one approval must satisfy them all. */
final class Holds {
  private Holds() {}

  /** The first hold's rule and reason, on the terms of both. */
  static Decision.Hold merge(
      Decision.Hold first, Decision.Hold second, List<Charge> charges, Evidence evidence) {
    return new Decision.Hold(
        first.rule(),
        first.reason(),
        charges,
        first.timeout().compareTo(second.timeout()) <= 0 ? first.timeout() : second.timeout(),
        Stream.concat(first.approvers().stream(), second.approvers().stream()).distinct().toList(),
        Digests.sha256Hex(first.ruleDigest() + second.ruleDigest()),
        evidence);
  }
}
