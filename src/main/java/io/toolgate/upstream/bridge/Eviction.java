package io.toolgate.upstream.bridge;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses who makes way when every channel is taken. Most clients never end their sessions, so
 * refusing newcomers until those expire would lock everyone out.
 */
final class Eviction {
  /** A client is given this long between one request and its next. */
  static final long GRACE_MILLIS = 1000;

  private Eviction() {}

  /**
   * Never a peer with a call running. One with an open stream only if its identity holds more than
   * its share. Otherwise from the identity that holds most, the one that has been quiet longest.
   */
  static Optional<Peer> choose(Collection<Peer> peers, String newcomer) {
    Map<String, Long> held = peers.stream().collect(groupingBy(Peer::identity, counting()));
    long fairShare = held.getOrDefault(newcomer, 0L) + 1;
    return peers.stream()
        .filter(peer -> peer.quietMillis() >= GRACE_MILLIS)
        .filter(peer -> !peer.hasListener() || held.getOrDefault(peer.identity(), 0L) > fairShare)
        .max(
            Comparator.comparingLong((Peer peer) -> held.getOrDefault(peer.identity(), 0L))
                .thenComparing(peer -> !peer.hasListener())
                .thenComparingLong(Peer::quietMillis));
  }
}
