package io.toolgate.policy;

import java.util.List;

/**
 * How a tool stands before any arguments are known.
 *
 * @param rule the rule that gives it this standing
 * @param limits the limits that its calls are charged to
 */
public record Standing(Kind kind, String rule, List<Limit> limits) {

  /** From the most open to the most closed. */
  public enum Kind {
    /** Every call is allowed, within the limits. */
    ALLOWED,
    /** The arguments decide. */
    CONDITIONAL,
    /** No call runs without approval. */
    HELD,
    /** Listed, so that the model can learn why, and always refused. */
    DENIED,
    /** No rule admits it: left out of lists and refused. */
    UNLISTED,
    /** Named in {@code hide}: left out of lists and refused. */
    HIDDEN
  }
}
