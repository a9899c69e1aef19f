package io.toolgate.gateway.call;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Counts one kind of open request for each identity. One that has none takes no memory. */
public final class Seats {
  private final ConcurrentMap<String, Integer> taken = new ConcurrentHashMap<>();

  /** What one request holds until it is released. */
  public record Seat(Seats seats, String identity, int weight) {
    void release() {
      seats.taken.compute(
          identity, (name, count) -> count == null || count == weight ? null : count - weight);
    }
  }

  /**
   * Seats the call in place of any seat that it had; false if its identity was at the limit. A
   * refused call keeps the seat too, for the moment until it is answered.
   */
  public boolean admit(Call call, int weight, int limit) {
    String identity = call.route().caller().name();
    int before = taken.merge(identity, weight, Integer::sum) - weight;
    call.seat(new Seat(this, identity, weight));
    return before < limit;
  }
}
