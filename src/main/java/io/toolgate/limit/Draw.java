package io.toolgate.limit;

import io.toolgate.policy.Charge;
import io.toolgate.policy.Limit;
import java.util.ArrayList;
import java.util.List;

/**
 * A charge, addressed to the bucket of one caller.
 *
 * @param amount millionths of a token
 */
public record Draw(BucketKey key, Limit limit, long amount) {
  public Draw {
    if (amount < 0) {
      throw new IllegalArgumentException("a draw cannot be negative");
    }
  }

  public static Draw of(Charge charge, String server, String identity, String session) {
    Limit limit = charge.limit();
    return new Draw(BucketKey.of(limit, server, identity, session), limit, charge.amount());
  }

  public static List<Draw> all(
      List<Charge> charges, String server, String identity, String session) {
    List<Draw> draws = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      draws.add(of(charge, server, identity, session));
    }
    return draws;
  }

  /** Whether even a full bucket is too small. */
  public boolean neverFits() {
    return amount > limit.max();
  }
}
