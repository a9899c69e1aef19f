package io.toolgate.audit.replay;

import static java.util.Objects.requireNonNullElse;

import io.toolgate.audit.AuditRecord;
import io.toolgate.audit.Outcome;
import io.toolgate.audit.replay.ReplayReport.Change;
import io.toolgate.audit.replay.ReplayReport.Gap;
import io.toolgate.audit.replay.ReplayReport.Group;
import io.toolgate.json.JsonValue;
import io.toolgate.limit.Draw;
import io.toolgate.limit.MemoryBuckets;
import io.toolgate.limit.Take;
import io.toolgate.policy.Category;
import io.toolgate.policy.Charge;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Policy;
import io.toolgate.policy.Standing;
import io.toolgate.policy.ToolCall;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Feeds recorded decisions, oldest first, to a policy and to buckets that run on the records' own
 * times. A call that cannot be judged takes no tokens.
 */
public final class Replay {
  private static final Set<String> JUDGED_METHODS =
      Set.of("tools/call", "resources/read", "prompts/get");
  private static final int EXAMPLES = 3;
  private static final int REMEMBERED_APPROVALS = 100_000;

  private final Policy policy;
  private final Function<String, Optional<Category>> pinnedCategory;
  private final MemoryBuckets buckets = new MemoryBuckets(this::now);
  private final Set<String> approvalsSeen = new LinkedHashSet<>();
  private final Set<String> servers = new TreeSet<>();
  private final Map<Change, Group<Change>> changed = new LinkedHashMap<>();
  private final Map<Gap, Group<Gap>> unjudged = new LinkedHashMap<>();
  private Instant now = Instant.EPOCH;
  private long unchanged;
  private long skipped;

  /** {@code pinnedCategory} gives a tool's category today, which goes before the recorded one. */
  public Replay(Policy policy, Function<String, Optional<Category>> pinnedCategory) {
    this.policy = policy;
    this.pinnedCategory = pinnedCategory;
  }

  private Instant now() {
    return now;
  }

  public void add(AuditRecord record) {
    if (record.time().isAfter(now)) {
      now = record.time();
    }
    JsonValue json = record.json();
    String method = record.method();
    String name = record.tool();
    if (json.get("since") != null && !refusedElsewhere(record)) {
      count(
          unjudged,
          new Gap(
              requireNonNullElse(record.rule(), "-"), "only counted, during a flood of refusals"),
          record);
    } else if (method == null
        || name == null
        || !JUDGED_METHODS.contains(method)
        || refusedElsewhere(record)) {
      skipped += record.count();
    } else if (!record.hasWholeTool()) {
      count(unjudged, new Gap("-", "the name was masked or clipped"), record);
    } else {
      servers.add(requireNonNullElse(record.server(), ""));
      judge(record, json, method, name);
    }
  }

  /** A server policy's rules are JSON pointers; grants, pins and blocks name theirs otherwise. */
  private static boolean refusedElsewhere(AuditRecord record) {
    String rule = record.rule();
    return !ran(record) && rule != null && !rule.startsWith("/");
  }

  private static boolean ran(AuditRecord record) {
    return Outcome.ALLOWED.label().equals(record.outcome());
  }

  private void judge(AuditRecord record, JsonValue json, String method, String name) {
    var arguments = new RecordedArguments(json);
    Category category =
        pinnedCategory
            .apply(name)
            .or(() -> Category.named(requireNonNullElse(json.text("category"), "")))
            .orElse(null);
    Decision decision = decide(method, name, arguments, category);
    List<String> unknown = arguments.unknownAmong(decision.evidence().checkedArguments());
    boolean certain =
        unknown.isEmpty() || policy.standing(name, category).kind() == Standing.Kind.DENIED;
    String approval = json.text("approvalId");
    if (approval != null && !isFirstSight(approval)) {
      // A held call has further records, for its repeats and for its run. They are the same call.
      if (certain && ran(record) && decision instanceof Decision.Hold hold) {
        buckets.take(draws(hold.charges(), record, json));
      }
    } else if (!certain) {
      count(
          unjudged,
          new Gap(decision.rule(), "no recorded value of " + String.join(", ", unknown)),
          record);
    } else {
      String was =
          approval != null ? Outcome.HELD.label() : requireNonNullElse(record.outcome(), "");
      Change change = apply(decision, was, approval != null && ran(record), record, json);
      if (change.now().equals(was)) {
        unchanged++;
      } else {
        count(changed, change, record);
      }
    }
  }

  private Decision decide(
      String method, String name, RecordedArguments arguments, @Nullable Category category) {
    Decision override = policy.methodOverride(method);
    if (override != null) {
      return override;
    }
    return switch (method) {
      case "resources/read" -> policy.resource(name);
      case "prompts/get" -> policy.prompt(name);
      default -> policy.tool(new ToolCall(name, arguments.approximation(), category));
    };
  }

  private Change apply(
      Decision decision, String was, boolean approved, AuditRecord record, JsonValue json) {
    Take take;
    Outcome outcome;
    if (decision instanceof Decision.Allow allow) {
      take = buckets.take(draws(allow.charges(), record, json));
      outcome = Outcome.ALLOWED;
    } else if (decision instanceof Decision.Hold hold) {
      List<Draw> draws = draws(hold.charges(), record, json);
      take = approved ? buckets.take(draws) : buckets.peek(draws);
      outcome = Outcome.HELD;
    } else {
      return new Change(decision.rule(), was, Outcome.DENIED.label());
    }
    return take instanceof Take.Refused refused
        ? new Change(refused.draw().limit().rule(), was, Outcome.LIMITED.label())
        : new Change(decision.rule(), was, outcome.label());
  }

  private static List<Draw> draws(List<Charge> charges, AuditRecord record, JsonValue json) {
    String identity = requireNonNullElse(record.identity(), "");
    return Draw.all(
        charges,
        requireNonNullElse(record.server(), ""),
        identity,
        requireNonNullElse(json.text("session"), identity));
  }

  private boolean isFirstSight(String approval) {
    if (approvalsSeen.size() >= REMEMBERED_APPROVALS) {
      approvalsSeen.remove(approvalsSeen.iterator().next());
    }
    return approvalsSeen.add(approval);
  }

  private static <K> void count(Map<K, Group<K>> groups, K key, AuditRecord record) {
    Group<K> group = groups.computeIfAbsent(key, unused -> new Group<>(key, 0, new ArrayList<>()));
    if (group.examples().size() < EXAMPLES) {
      group.examples().add(record);
    }
    groups.put(key, new Group<>(key, group.calls() + record.count(), group.examples()));
  }

  public ReplayReport report() {
    return new ReplayReport(
        servers, unchanged, skipped, largestFirst(changed), largestFirst(unjudged));
  }

  private static <K> List<Group<K>> largestFirst(Map<K, Group<K>> groups) {
    return groups.values().stream()
        .sorted(Comparator.comparingLong(group -> -group.calls()))
        .toList();
  }
}
