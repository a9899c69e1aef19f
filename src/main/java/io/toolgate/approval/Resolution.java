package io.toolgate.approval;

/** How a request's wait for approval ended. */
public sealed interface Resolution {
  /** The request may try to {@linkplain Approvals#claim claim} the approval. */
  record Approved(Approval approval) implements Resolution {}

  /** Nobody has decided yet: the agent should repeat the call later. */
  record Pending(Approval approval) implements Resolution {}

  record Rejected(Approval approval) implements Resolution {}

  record Expired(Approval approval) implements Resolution {}

  /** Another request for the same call used the approval. */
  record AlreadyRun(Approval approval) implements Resolution {}

  /** Its rule or tool changed, or its identity was blocked. */
  record Voided(Approval approval) implements Resolution {}

  /**
   * Nobody was asked, since the call is past a bound: too many approvals pending, or too many
   * bytes.
   *
   * @param reason whole sentences for the agent
   */
  record TooMany(String reason) implements Resolution {}
}
