package io.toolgate.cli.policy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.dryrun.Access;
import io.toolgate.dryrun.Request;
import io.toolgate.dryrun.Result;
import io.toolgate.policy.Charge;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Explanation;
import io.toolgate.policy.Limit;
import java.math.BigDecimal;
import java.util.Locale;

/** An explanation for a program. */
final class ExplanationJson {
  private ExplanationJson() {}

  static ObjectNode of(Access access, Request request, Result result) {
    ObjectNode json = Output.object().put("outcome", result.outcome().key());
    rule(json, result.rule(), result);
    result.source(result.rule()).ifPresent(source -> json.put("source", source.text()));
    json.put("reason", result.reason())
        .put(request.kind().key(), request.name())
        .put("identity", access.identity())
        .put("category", request.category() == null ? null : request.category().key())
        .put("listed", request.isListed(access))
        .put("shadow", access.shadow());
    ArrayNode entries = json.putArray("entries");
    result.explanation().entries().forEach(entry -> rule(entries.addObject(), entry, result));
    ArrayNode checks = json.putArray("checks");
    result
        .explanation()
        .checks()
        .forEach(check -> check(rule(checks.addObject(), check.rule(), result), check));
    Decision decision = result.explanation().decision();
    ArrayNode charges = json.putArray("charges");
    decision
        .charges()
        .forEach(
            charge -> charge(rule(charges.addObject(), charge.limit().rule(), result), charge));
    if (decision instanceof Decision.Hold hold) {
      ArrayNode approvers =
          json.put("approvalTimeoutSeconds", hold.timeout().toSeconds()).putArray("approvers");
      hold.approvers().forEach(groups -> groups.forEach(approvers.addArray()::add));
    }
    return json;
  }

  private static ObjectNode rule(ObjectNode json, String rule, Result result) {
    json.put("rule", rule);
    result.source(rule).ifPresent(source -> Output.place(json, source.position()));
    return json;
  }

  private static void check(ObjectNode json, Explanation.Check check) {
    ArrayNode conditions =
        json.put("kind", word(check.kind())).put("holds", check.holds()).putArray("conditions");
    for (Explanation.Observation seen : check.conditions()) {
      conditions
          .addObject()
          .put("condition", seen.condition())
          .put("saw", seen.saw())
          .put("reading", word(seen.reading()))
          .put("holds", seen.holds());
    }
  }

  private static void charge(ObjectNode json, Charge charge) {
    Limit limit = charge.limit();
    json.put("amount", new BigDecimal(Limit.tokens(charge.amount())))
        .put("max", new BigDecimal(Limit.tokens(limit.max())))
        .put("windowSeconds", limit.window().toSeconds())
        .put("calendar", limit.calendar())
        .put("scope", limit.scope().key())
        .put("bucket", limit.name());
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
