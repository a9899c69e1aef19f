package io.toolgate.gateway.stage;

import io.toolgate.gateway.session.Rounds;
import io.toolgate.json.JsonValue;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.Methods;
import io.toolgate.policy.Category;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Evidence;
import io.toolgate.policy.Rules;
import io.toolgate.policy.ToolCall;
import io.toolgate.text.CaseFold;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a message into the questions that the policy must say yes to. */
final class Questions {
  private static final Decision ANSWER_PASSES =
      new Decision.Allow("/methods", List.of(), Evidence.NONE);

  private Questions() {}

  static Decision decide(Rules rules, Message message, @Nullable Category category) {
    if (message.kind() == Message.Kind.RESPONSE) {
      return first(answerRefusal(rules, message.json().get("result")), ANSWER_PASSES);
    }
    Decision method = rules.method(message.method());
    if (method instanceof Decision.Deny) {
      return method;
    }
    String subject = Objects.requireNonNullElse(message.subject(), "");
    Decision decision =
        switch (message.method()) {
          case Methods.TOOLS_CALL ->
              rules.tool(new ToolCall(subject, message.arguments(), category));
          case Methods.PROMPTS_GET -> rules.prompt(subject);
          case Methods.RESOURCES_READ, Methods.SUBSCRIBE, Methods.UNSUBSCRIBE ->
              rules.resource(subject);
          case Methods.COMPLETE -> completion(rules, message.params());
          case Methods.LISTEN -> first(subscriptionRefusal(rules, message.params()), method);
          default -> method;
        };
    JsonValue answers = message.params().get(Rounds.RESPONSES);
    if (answers != null) {
      for (JsonValue.Member answer : answers.members()) {
        decision = first(answerRefusal(rules, answer.value()), decision);
      }
    }
    return decision;
  }

  private static Decision first(@Nullable Decision refusal, Decision otherwise) {
    return refusal != null ? refusal : otherwise;
  }

  /**
   * A client can answer a question that the gateway never let through, so answers are judged too.
   */
  private static @Nullable Decision answerRefusal(Rules rules, @Nullable JsonValue answer) {
    for (JsonValue.Member member : (answer == null ? JsonValue.EMPTY_OBJECT : answer).members()) {
      String method =
          switch (CaseFold.fold(member.name())) {
            case "roots" -> Methods.ROOTS_LIST;
            case "model" -> Methods.SAMPLING;
            case "action" -> Methods.ELICITATION;
            default -> null;
          };
      if (method != null && rules.method(method) instanceof Decision.Deny deny) {
        return deny;
      }
    }
    return null;
  }

  private static Decision completion(Rules rules, JsonValue params) {
    String type = params.text("ref", "type");
    String name = params.text("ref", "name");
    String uri = params.text("ref", "uri");
    if ("ref/prompt".equals(type) && name != null) {
      return rules.prompt(name);
    } else if ("ref/resource".equals(type) && uri != null) {
      return rules.resourceTemplate(uri);
    }
    return unreadable("a completion must name a prompt or a resource in ref.");
  }

  private static @Nullable Decision subscriptionRefusal(Rules rules, JsonValue params) {
    JsonValue uris = params.at("notifications", "resourceSubscriptions");
    if (uris == null || uris.isNull()) {
      return null;
    }
    Decision notUris = unreadable("resourceSubscriptions must be a list of URIs.");
    for (JsonValue uri : uris.elements()) {
      Decision decision = uri.isString() ? rules.resource(uri.asText()) : notUris;
      if (decision instanceof Decision.Deny) {
        return decision;
      }
    }
    return uris.isArray() ? null : notUris;
  }

  private static Decision unreadable(String reason) {
    return new Decision.Deny("/resources", reason, Evidence.NONE);
  }
}
