package io.toolgate.gateway.call;

import io.toolgate.crypto.Digests;
import io.toolgate.gateway.server.ToolStanding;
import io.toolgate.gateway.session.Rounds;
import io.toolgate.limit.Take;
import io.toolgate.policy.Decision;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the stages have found out about a call so far. */
public final class Judgement {
  private ToolStanding standing = ToolStanding.UNKNOWN;
  private Route.@Nullable Ruling ruling;
  private @Nullable Refusal shadowed;
  private Rounds.@Nullable Round round;
  private @Nullable String approvalId;
  private Take.Granted tokens = Take.Granted.NOTHING;
  private long auditNumber;

  public ToolStanding standing() {
    return standing;
  }

  public void standing(ToolStanding standing) {
    this.standing = standing;
  }

  public Route.@Nullable Ruling ruling() {
    return ruling;
  }

  public void ruling(Route.Ruling ruling) {
    this.ruling = ruling;
  }

  public Decision decision() {
    return Objects.requireNonNull(ruling).decision();
  }

  /** The refusal that shadow mode did not apply. */
  public @Nullable Refusal shadowed() {
    return shadowed;
  }

  /**
   * Applies a verdict of the policy; in shadow mode, notes the first one and lets the call go on.
   */
  public Step refuse(Route route, Refusal refusal) {
    if (!route.isShadow()) {
      return refusal;
    } else if (shadowed == null) {
      shadowed = refusal;
    }
    return Step.Flow.PROCEED;
  }

  /**
   * Set if the call continues one that was charged, and approved if need be, in its first round.
   */
  public Rounds.@Nullable Round round() {
    return round;
  }

  public void round(Rounds.Round round) {
    this.round = round;
  }

  /** Not a call that shadow mode let by, which would have cost nothing, and not a later round. */
  public boolean isChargeable() {
    return shadowed == null && round == null;
  }

  /** The terms of the approval that this call needs; empty if it needs none. */
  public String approvalTerms() {
    return ruling != null && ruling.decision() instanceof Decision.Hold hold
        ? Digests.sha256Hex(hold.ruleDigest() + standing.definitionDigest())
        : "";
  }

  /** The terms on which a person approved this call; empty if nobody did, as in shadow mode. */
  public String approvedUnder() {
    if (round != null) {
      return round.approvedUnder();
    }
    return approvalId == null ? "" : approvalTerms();
  }

  /** Set once a person has approved the call. */
  public @Nullable String approvalId() {
    return approvalId;
  }

  public void approvalId(String approvalId) {
    this.approvalId = approvalId;
  }

  public void tokens(Take.Granted tokens) {
    this.tokens = tokens;
  }

  /** The tokens taken, handed over once, for giving back. */
  public Take.Granted surrenderTokens() {
    Take.Granted taken = tokens;
    tokens = Take.Granted.NOTHING;
    return taken;
  }

  /** What ties the result record to the decision record; 0 if the call has none. */
  public long auditNumber() {
    return auditNumber;
  }

  public void auditNumber(long auditNumber) {
    this.auditNumber = auditNumber;
  }
}
