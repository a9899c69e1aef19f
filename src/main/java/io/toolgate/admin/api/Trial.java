package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.audit.Outcome;
import io.toolgate.json.JsonValue;
import io.toolgate.limit.Draw;
import io.toolgate.limit.Take;
import io.toolgate.policy.Charge;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Explanation;
import io.toolgate.policy.ToolCall;
import io.toolgate.store.StateStore;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A call that is judged as the gateway would judge it now, in a new session, and never sent. */
record Trial(StateStore store, Viewpoint viewpoint, String tool, JsonValue arguments) {
  private static final String NEW_SESSION = "explain";

  Future<ObjectNode> run(List<JsonValue> offeredTools) {
    if (store.blocks().isBlocked(viewpoint.identity())) {
      return refusedBeforePolicy("block", "An operator has blocked this identity.", false);
    }
    if (viewpoint.grants().isEmpty()) {
      return refusedBeforePolicy("grants", "This identity has no grant for this server.", false);
    }
    Optional<OfferedTool> offered =
        offeredTools.stream()
            .filter(definition -> tool.equals(definition.text("name")))
            .findFirst()
            .map(definition -> OfferedTool.of(viewpoint.server(), definition));
    if (viewpoint.server().pins() != null
        && offered.filter(found -> !found.isWithheld()).isEmpty()) {
      return refusedBeforePolicy(
          "pins",
          "The server offers no tool of this name that matches the lock file.",
          viewpoint.server().shadow());
    }
    var call = new ToolCall(tool, arguments, offered.map(OfferedTool::category).orElse(null));
    return describe(
        viewpoint.grants().stream()
            .map(rules -> rules.explain(call))
            .min(Comparator.comparing(explanation -> outcomeRank(explanation.decision())))
            .orElseThrow());
  }

  /** The first grant that allows a call serves it; failing that, the first that holds it. */
  private static int outcomeRank(Decision decision) {
    return decision instanceof Decision.Allow ? 0 : decision instanceof Decision.Hold ? 1 : 2;
  }

  private Future<ObjectNode> describe(Explanation explanation) {
    Decision decision = explanation.decision();
    ObjectNode answer = answer(decision.rule(), viewpoint.server().shadow());
    explanation
        .checks()
        .forEach(check -> describe(check, answer.withArrayProperty("checks").addObject()));
    if (decision instanceof Decision.Deny deny) {
      return Future.succeededFuture(
          answer.put("outcome", Outcome.DENIED.label()).put("reason", deny.reason()));
    }
    if (decision instanceof Decision.Hold hold) {
      answer.put("outcome", Outcome.HELD.label()).put("reason", hold.reason());
    } else {
      answer.put("outcome", Outcome.ALLOWED.label());
    }
    return withLimits(answer, decision.charges());
  }

  private Future<ObjectNode> withLimits(ObjectNode answer, List<Charge> charges) {
    for (Charge charge : charges) {
      answer
          .withArrayProperty("charges")
          .addObject()
          .put("rule", charge.limit().rule())
          .put("limit", charge.limit().describe())
          .set("amount", Answers.tokens(charge.amount()));
    }
    if (charges.isEmpty()) {
      return Future.succeededFuture(answer);
    }
    return store
        .buckets()
        .peek(Draw.all(charges, viewpoint.server().name(), viewpoint.identity(), NEW_SESSION))
        .map(take -> take instanceof Take.Refused refused ? limited(answer, refused) : answer);
  }

  private static ObjectNode limited(ObjectNode answer, Take.Refused refused) {
    answer
        .put("outcome", Outcome.LIMITED.label())
        .put("rule", refused.draw().limit().rule())
        .put(
            "reason",
            "The call does not fit the limit of " + refused.draw().limit().describe() + ".");
    Duration wait = refused.retryAfter();
    return wait == null
        ? answer
        : answer.put("retryAfterSeconds", wait.plusMillis(999).toSeconds());
  }

  private static void describe(Explanation.Check check, ObjectNode target) {
    target
        .put("rule", check.rule())
        .put("kind", Query.spelling(check.kind()))
        .put("stopped", check.stoppedTheCall());
    ArrayNode conditions = target.putArray("conditions");
    for (Explanation.Observation seen : check.conditions()) {
      conditions
          .addObject()
          .put("condition", seen.condition())
          .put("saw", seen.saw())
          .put("holds", seen.holds());
    }
  }

  private static Future<ObjectNode> refusedBeforePolicy(
      String rule, String reason, boolean shadow) {
    return Future.succeededFuture(
        answer(rule, shadow).put("outcome", Outcome.DENIED.label()).put("reason", reason));
  }

  private static ObjectNode answer(String rule, boolean shadow) {
    ObjectNode answer = Answers.object().put("rule", rule).put("shadow", shadow);
    answer.putArray("checks");
    answer.putArray("charges");
    return answer;
  }
}
