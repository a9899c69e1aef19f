package io.toolgate.risk;

import io.toolgate.policy.Category;

/** A category, how sure we are of it, and the clause that says why. */
record Finding(Category category, Confidence confidence, String reason) {
  boolean reads() {
    return category == Category.READ;
  }

  /** Whether this finding is more harmful than the other. */
  boolean outranks(Finding other) {
    return Harm.rank(category) > Harm.rank(other.category);
  }

  /** The same category with a further clause of evidence. */
  Finding and(Confidence newConfidence, String clause) {
    return new Finding(category, newConfidence, reason + ", and " + clause);
  }

  /** The other finding, told as overruling this one. */
  Finding overruledBy(Finding other) {
    return category == Category.OTHER
        ? other
        : new Finding(other.category, other.confidence, reason + ", but " + other.reason);
  }

  static String quote(String words) {
    return '"' + words + '"';
  }
}
