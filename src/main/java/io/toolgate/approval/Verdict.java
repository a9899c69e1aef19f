package io.toolgate.approval;

/** What an approver says. */
public enum Verdict {
  APPROVE,
  REJECT;

  /** The state that a pending approval moves to. */
  public ApprovalState state() {
    return this == APPROVE ? ApprovalState.APPROVED : ApprovalState.REJECTED;
  }
}
