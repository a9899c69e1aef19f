package io.toolgate.approval;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * Where an approval stands. {@code PENDING} moves to {@code APPROVED} or {@code REJECTED}, and
 * {@code APPROVED} to {@code USED}; both may also expire or be voided. Every other state is final.
 */
public enum ApprovalState {
  PENDING,
  APPROVED,
  REJECTED,
  USED,
  EXPIRED,
  VOID;

  /** Whether the call may still come to run. */
  public boolean isOpen() {
    return this == PENDING || this == APPROVED;
  }

  /** The state as it is stored, and as the API and the command line spell it. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Optional<ApprovalState> parse(String key) {
    return Arrays.stream(values()).filter(state -> state.key().equalsIgnoreCase(key)).findFirst();
  }
}
