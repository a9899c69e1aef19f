package io.toolgate.policy.condition;

/** What a condition is for, which decides how doubt counts: always against the call. */
public enum Use {
  /** In {@code require}: every element must meet it, and doubt fails it. */
  REQUIREMENT,
  /** In {@code deny_if} or {@code require_approval_if}: one element or any doubt sets it off. */
  TRIGGER
}
