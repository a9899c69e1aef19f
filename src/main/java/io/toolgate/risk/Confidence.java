package io.toolgate.risk;

/** How well the evidence supports a category. A Read verdict is never {@link #LOW}. */
public enum Confidence {
  /** A guess that a person should review. */
  LOW,
  /** One clear sign, or signs that disagree and were settled towards the more harmful. */
  MEDIUM,
  /**
   * An unmistakable verb, or a name and a description that agree. Read also takes a plain verb in
   * the name, such as get or list.
   */
  HIGH
}
