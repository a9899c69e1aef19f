package io.toolgate.approval;

import io.toolgate.limit.Take;

/** What came of a live request's attempt to use an approval. */
public sealed interface Claim {
  /** This request, and no other, runs the call. */
  record Claimed(Take.Granted granted) implements Claim {}

  /** A limit has no room. The approval is kept for a repeat. */
  record Limited(Take.Refused refused) implements Claim {}

  record AlreadyRun() implements Claim {}

  /** The approval has expired, was voided, or was not given for this call. */
  record Voided() implements Claim {}
}
