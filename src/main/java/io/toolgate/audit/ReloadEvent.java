package io.toolgate.audit;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The configuration was read again.
 *
 * @param policyDigests each server's policy digest, as in force afterwards
 * @param problem why the edit was rejected, or null if it was applied
 */
public record ReloadEvent(Map<String, String> policyDigests, @Nullable String problem)
    implements AuditEvent {
  public ReloadEvent {
    policyDigests = Map.copyOf(policyDigests);
  }
}
