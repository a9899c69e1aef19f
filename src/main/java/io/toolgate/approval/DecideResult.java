package io.toolgate.approval;

/** What came of an attempt to approve or reject. */
public sealed interface DecideResult {
  record Decided(Approval approval) implements DecideResult {}

  /** It is no longer pending; {@code approval} says what happened to it. */
  record Conflict(Approval approval) implements DecideResult {}

  record Forbidden(String reason) implements DecideResult {}

  record NotFound() implements DecideResult {}
}
