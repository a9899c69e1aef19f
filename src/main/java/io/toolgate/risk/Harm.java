package io.toolgate.risk;

import io.toolgate.policy.Category;

/** Orders the categories by what a call can do. */
public final class Harm {
  private Harm() {}

  /** The more harmful of two categories. */
  public static Category worse(Category one, Category other) {
    return rank(other) > rank(one) ? other : one;
  }

  /** Other ranks above Read, since an unknown tool may do anything, and below all that is known. */
  public static int rank(Category category) {
    return switch (category) {
      case READ -> 0;
      case OTHER -> 1;
      case WRITE -> 2;
      case EXECUTE -> 3;
      case DESTRUCTIVE -> 4;
      case FINANCIAL -> 5;
    };
  }
}
