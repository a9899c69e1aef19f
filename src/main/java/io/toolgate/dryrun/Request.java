package io.toolgate.dryrun;

import io.toolgate.json.JsonValue;
import io.toolgate.mcp.MessageReader;
import io.toolgate.policy.Category;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Evidence;
import io.toolgate.policy.Explanation;
import io.toolgate.policy.KnownMethods;
import io.toolgate.policy.Rules;
import io.toolgate.policy.ToolCall;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Something that an agent asks for.
 *
 * @param category for a tool that is not pinned
 * @param approved whether a person approves the call if it is held
 */
public record Request(
    Kind kind, String name, JsonValue arguments, @Nullable Category category, boolean approved) {

  /** What the name is the name of. */
  public enum Kind {
    TOOL,
    RESOURCE,
    PROMPT,
    METHOD;

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Why the gateway would refuse it before any policy is asked, if it would. */
  Optional<Decision.Deny> refusal(Access access) {
    if (access.grants().isEmpty()) {
      return deny(
          "grants", access.identity() + " has no grant for the server " + access.server() + ".");
    } else if (kind == Kind.TOOL && !MessageReader.isPlainName(name)) {
      return deny("/tools", "A tool's name must be printable ASCII without spaces.");
    } else if (kind == Kind.TOOL && access.withholds(name)) {
      return deny("pins", name + " is withheld, because it is not in the lock file.");
    }
    return Optional.empty();
  }

  Explanation explain(Rules rules, Access access) {
    String method =
        switch (kind) {
          case TOOL -> KnownMethods.CALL_TOOL;
          case RESOURCE -> KnownMethods.READ_RESOURCE;
          case PROMPT -> KnownMethods.GET_PROMPT;
          case METHOD -> name;
        };
    Decision.Deny override = rules.methodOverride(method);
    if (override != null) {
      return plain(override);
    }
    return switch (kind) {
      case TOOL -> rules.explain(new ToolCall(name, arguments, access.categoryOf(name, category)));
      case RESOURCE -> plain(rules.resource(name));
      case PROMPT -> plain(rules.prompt(name));
      case METHOD -> plain(rules.method(name));
    };
  }

  /** Whether the caller would see it in a list. */
  public boolean isListed(Access access) {
    Predicate<Rules> lists =
        switch (kind) {
          case TOOL -> rules -> rules.listsTool(name, access.categoryOf(name, category));
          case RESOURCE -> rules -> rules.listsResource(name);
          case PROMPT -> rules -> rules.listsPrompt(name);
          case METHOD -> rules -> false;
        };
    return refusal(access).isEmpty() && access.grants().stream().anyMatch(lists);
  }

  static Explanation plain(Decision decision) {
    return new Explanation(decision, List.of(decision.rule()), List.of());
  }

  private static Optional<Decision.Deny> deny(String rule, String reason) {
    return Optional.of(new Decision.Deny(rule, reason, Evidence.NONE));
  }
}
