package io.toolgate.audit.replay;

import io.toolgate.audit.AuditRecord;
import java.util.List;
import java.util.Set;

/**
 * What a policy would have changed. Every call is unchanged, or in exactly one group.
 *
 * @param skipped refusals that were not the server policy's doing, such as a block, and requests
 *     that name no tool, resource or prompt
 * @param changed calls with another outcome, largest group first
 * @param unjudged calls whose records say too little, largest group first
 */
public record ReplayReport(
    Set<String> servers,
    long unchanged,
    long skipped,
    List<Group<Change>> changed,
    List<Group<Gap>> unjudged) {

  /** The new policy's {@code rule} turns outcome {@code was} into {@code now}. */
  public record Change(String rule, String was, String now) {}

  /** Why a call under {@code rule} cannot be judged. */
  public record Gap(String rule, String why) {}

  /** Calls that have {@code key} in common, with the first few as examples. */
  public record Group<K>(K key, long calls, List<AuditRecord> examples) {}

  public long changedCalls() {
    return changed.stream().mapToLong(Group::calls).sum();
  }

  public long unjudgedCalls() {
    return unjudged.stream().mapToLong(Group::calls).sum();
  }

  public long calls() {
    return unchanged + changedCalls() + unjudgedCalls();
  }
}
