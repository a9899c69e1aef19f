package io.toolgate.policy;

import io.toolgate.policy.condition.Reading;
import java.util.List;

/**
 * A decision and the way to it.
 *
 * @param entries the pointers to the entries that applied to the call
 * @param checks the clauses that were evaluated, in order
 */
public record Explanation(Decision decision, List<String> entries, List<Check> checks) {

  /** What a clause is for. */
  public enum Kind {
    REQUIRE,
    DENY_IF,
    REQUIRE_APPROVAL_IF
  }

  /**
   * One clause.
   *
   * @param holds whether all its conditions held: good for a requirement, bad for the others
   */
  public record Check(String rule, Kind kind, boolean holds, List<Observation> conditions) {
    /** Whether the clause refused or held the call. */
    public boolean stoppedTheCall() {
      return holds != (kind == Kind.REQUIRE);
    }
  }

  /**
   * One condition.
   *
   * @param saw the value at the condition's path, shortened and safe to print
   */
  public record Observation(String condition, String saw, Reading reading, boolean holds) {}
}
