package io.toolgate.store;

import io.toolgate.approval.HeldCall;
import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.limit.Draw;
import io.toolgate.policy.Charge;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Evidence;
import io.toolgate.policy.Limit;
import io.toolgate.policy.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Draws and held calls for the tests of stores and approvals. */
public final class Samples {
  public static final Duration TIMEOUT = Duration.ofMinutes(15);

  private Samples() {}

  /** A sliding limit on an identity's calls. */
  public static Limit calls(String name, long max, Duration window) {
    return new Limit(
        "/tools/" + name, name, Scope.IDENTITY, window, false, max * Limit.ONE, null, false);
  }

  /** A sliding cap on what an identity spends, in millionths. */
  public static Limit spend(String name, long max, Duration window) {
    return new Limit("/tools/" + name, name, Scope.IDENTITY, window, false, max, null, true);
  }

  public static Draw draw(Limit limit) {
    return draw(limit, Limit.ONE);
  }

  public static Draw draw(Limit limit, long amount) {
    return Draw.of(new Charge(limit, amount), "shop", "bot", "session");
  }

  /** A call of {@code refund} by {@code bot}. */
  public static HeldCall held(String arguments) {
    return held("bot", "refund", arguments, "rule-1", List.of());
  }

  public static HeldCall held(
      String identity,
      String tool,
      String arguments,
      String ruleDigest,
      List<Set<String>> approvers) {
    Decision.Hold hold =
        new Decision.Hold(
            "/tools/refund",
            "refund needs approval.",
            List.of(),
            TIMEOUT,
            approvers,
            ruleDigest,
            new Evidence(List.of(), false));
    return new HeldCall(
        identity,
        "shop",
        tool,
        JsonValue.of("{\"name\":" + JsonText.quote(tool) + ",\"arguments\":" + arguments + "}"),
        hold,
        "");
  }
}
