package io.toolgate.policy;

import java.util.List;

/** A call's charges, with each bucket once: where two rules name one, the larger amount counts. */
final class Charges {
  private Charges() {}

  static void add(List<Charge> charges, Charge charge) {
    for (int i = 0; i < charges.size(); i++) {
      if (sameBucket(charges.get(i).limit(), charge.limit())) {
        if (charge.amount() > charges.get(i).amount()) {
          charges.set(i, charge);
        }
        return;
      }
    }
    charges.add(charge);
  }

  private static boolean sameBucket(Limit one, Limit other) {
    return one.name().equals(other.name())
        && one.scope() == other.scope()
        && one.window().equals(other.window());
  }
}
