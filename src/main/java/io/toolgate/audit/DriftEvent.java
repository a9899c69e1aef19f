package io.toolgate.audit;

import org.jspecify.annotations.Nullable;

/**
 * A server's tool no longer matches the pin file.
 *
 * @param change whether the tool is "new", "changed" or "removed"
 * @param detail what differs
 */
public record DriftEvent(String server, String tool, String change, @Nullable String detail)
    implements AuditEvent {}
