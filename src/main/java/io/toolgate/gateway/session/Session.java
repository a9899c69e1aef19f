package io.toolgate.gateway.session;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A session that the gateway issued.
 *
 * @param name what buckets and the audit log call it; knowing it grants nothing
 * @param upstreamId the server's own session id, if it issued one
 */
public record Session(String name, @Nullable String upstreamId, Owner owner, Instant expiry) {
  @Override
  public String toString() {
    return name;
  }
}
