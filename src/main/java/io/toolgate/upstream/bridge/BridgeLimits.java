package io.toolgate.upstream.bridge;

import java.time.Duration;

/**
 * How many channels a server may have, and for how long.
 *
 * @param probeTimeout how long {@code server/discover} may go unanswered before the server counts
 *     as an older one
 */
public record BridgeLimits(int maxChannels, Duration idleTimeout, Duration probeTimeout) {
  public BridgeLimits(int maxChannels, Duration idleTimeout) {
    this(maxChannels, idleTimeout, Duration.ofSeconds(10));
  }
}
