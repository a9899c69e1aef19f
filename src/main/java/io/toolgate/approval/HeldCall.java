package io.toolgate.approval;

import static java.util.Objects.requireNonNull;

import io.toolgate.crypto.Digests;
import io.toolgate.crypto.Sealer;
import io.toolgate.decision.Facts;
import io.toolgate.decision.Ruling;
import io.toolgate.json.CanonicalJson;
import io.toolgate.json.JsonEdit;
import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.people.Person;
import io.toolgate.policy.Decision;
import io.toolgate.secret.SecretMask;
import org.jspecify.annotations.Nullable;

/**
 * A live call that the policy holds for approval.
 *
 * @param params the whole {@code params} of the {@code tools/call}
 * @param definitionDigest the digest of the tool's pinned definition; empty if it has none
 * @param secretMask set if the policy looks for secrets, which then no approver sees
 * @param sealer needed for the key of a call that holds a secret
 */
public record HeldCall(
    String identity,
    String server,
    String tool,
    JsonValue params,
    Decision.Hold hold,
    String definitionDigest,
    HoldOrigin origin,
    @Nullable Person person,
    @Nullable SecretMask secretMask,
    @Nullable Sealer sealer) {

  public HeldCall(
      String identity,
      String server,
      String tool,
      JsonValue params,
      Decision.Hold hold,
      String definitionDigest) {
    this(
        identity,
        server,
        tool,
        params,
        hold,
        definitionDigest,
        HoldOrigin.UNKNOWN,
        null,
        null,
        null);
  }

  /** Null unless the rules hold the call. */
  public static @Nullable HeldCall of(Ruling ruling) {
    Facts facts = ruling.facts();
    return ruling.decision() instanceof Decision.Hold hold
        ? new HeldCall(
            facts.access().identity(),
            facts.access().server(),
            requireNonNull(facts.request().subject()),
            requireNonNull(facts.request().body()),
            hold,
            facts.tool().pinDigest(),
            HoldOrigin.UNKNOWN,
            null,
            ruling.secretMask(),
            null)
        : null;
  }

  public HeldCall from(HoldOrigin origin) {
    return new HeldCall(
        identity, server, tool, params, hold, definitionDigest, origin, person, secretMask, sealer);
  }

  public HeldCall by(@Nullable Person person) {
    return new HeldCall(
        identity, server, tool, params, hold, definitionDigest, origin, person, secretMask, sealer);
  }

  public HeldCall keyedBy(Sealer sealer) {
    return new HeldCall(
        identity, server, tool, params, hold, definitionDigest, origin, person, secretMask, sealer);
  }

  /**
   * The same for every repeat of this call, however its keys are ordered or its numbers spelled.
   * The rest of the call is stored beside it, so a plain digest would give a short secret away.
   */
  private String key(JsonValue shown) {
    String plain =
        Digests.sha256Hex(
            JsonText.quote(identity)
                + JsonText.quote(server)
                + CanonicalJson.digest(params, "_meta"));
    return secretMask != null && StoredCall.hasMark(shown)
        ? requireNonNull(sealer).digest(plain)
        : plain;
  }

  /** Changes when the holding rules or the tool's definition do, which voids an approval. */
  public String terms() {
    return Digests.sha256Hex(JsonText.quote(hold.ruleDigest()) + JsonText.quote(definitionDigest));
  }

  private JsonValue withoutSecrets() {
    JsonValue json = JsonEdit.remove(params, "_meta").detached();
    return secretMask == null ? json : JsonValue.of(secretMask.apply(json.toBytes()));
  }

  /** What is kept of it apart from its connection. */
  public StoredCall stored() {
    JsonValue shown = withoutSecrets();
    return new StoredCall(
        key(shown),
        terms(),
        identity,
        server,
        tool,
        shown,
        hold.rule(),
        hold.reason(),
        hold.approvers(),
        hold.holders(),
        origin,
        person);
  }
}
