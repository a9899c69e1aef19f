package io.toolgate.audit;

import static java.util.Objects.requireNonNullElse;

import io.toolgate.decision.Dissent;
import io.toolgate.json.JsonValue;
import io.toolgate.people.People;
import io.toolgate.people.Person;
import io.toolgate.policy.Carried;
import io.toolgate.policy.SecretsSeen;
import io.toolgate.secret.AuditMask;
import io.toolgate.secret.ExtraKind;
import io.toolgate.secret.RecentTokens;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns events into records. Text from outside is masked, then clipped. */
final class EventEncoder {
  static final int MAX_TEXT_LENGTH = 2048;
  private static final int POLICY_DIGEST_LENGTH = 16;
  private static final int MAX_POLICIES = 1000;
  private static final int MAX_CHANGES = 100;
  private static final int MAX_CHANGE_LENGTH = 300;
  private static final int MAX_ACCESS_BYTES = 64 << 10;

  private final Chain chain;
  private final ArgumentEncoder arguments;
  private AuditMask masker = AuditMask.empty();
  private RecentTokens tokens = new RecentTokens(0);
  private long tokenChanges;
  private Map<String, List<ExtraKind>> kindsByServer = Map.of();
  private Map<String, AuditMask> maskByServer = Map.of();
  private volatile @Nullable People people;

  EventEncoder(Chain chain, ArgumentEncoder arguments) {
    this.chain = chain;
    this.arguments = arguments;
  }

  /** May be called from any thread. */
  synchronized void mask(Collection<String> secrets) {
    masker = masker.with(secrets);
    tokenChanges = 0;
    maskKinds(kindsByServer);
  }

  synchronized void mask(RecentTokens recent) {
    tokens = recent;
    tokenChanges = 0;
  }

  synchronized void maskKinds(Map<String, List<ExtraKind>> byServer) {
    Map<String, AuditMask> masks = new HashMap<>();
    byServer.forEach((server, kinds) -> masks.put(server, masker.also(kinds)));
    kindsByServer = byServer;
    maskByServer = masks;
  }

  private synchronized AuditMask maskOf(@Nullable String server) {
    long changes = tokens.changes();
    if (changes != tokenChanges) {
      tokenChanges = changes;
      masker = masker.and(tokens);
      maskKinds(kindsByServer);
    }
    return maskByServer.getOrDefault(requireNonNullElse(server, ""), masker);
  }

  void nameBy(People known) {
    people = known;
  }

  void write(Backlog.Entry entry) {
    begin(entry.event(), entry);
    name(entry.event().identity());
    chain.seal();
  }

  private void begin(AuditEvent event, Backlog.Entry entry) {
    long millis = entry.millis();
    if (event instanceof DecisionEvent decision) {
      decision(chain.begin("decision", millis), decision, entry.argumentDigest());
      if (entry.argumentsDropped()) {
        chain.pending().name("argumentsDropped").ascii("true");
      }
    } else if (event instanceof ResultEvent result) {
      chain
          .begin("result", millis)
          .field("call", result.call())
          .field("identity", clip(result.identity()))
          .field("server", clip(result.server()))
          .field("tool", outside(result.tool(), maskOf(result.server())))
          .field("status", result.status().label())
          .field("micros", result.durationNanos() / 1000);
    } else if (event instanceof RedactionEvent redaction) {
      redaction(chain.begin("redaction", millis), redaction);
    } else if (event instanceof AuthFailureEvent failure) {
      chain
          .begin("auth_failure", millis)
          .field("port", failure.port())
          .field("remote", clip(failure.remote()))
          .field("identity", clip(failure.identity()))
          .field("server", outside(failure.server()))
          .field("reason", outside(failure.reason()));
    } else if (event instanceof ApprovalEvent approval) {
      chain
          .begin("approval", millis)
          .field("approvalId", clip(approval.approvalId()))
          .field("action", clip(approval.action()))
          .field("identity", clip(approval.identity()))
          .field("server", clip(approval.server()))
          .field("tool", outside(approval.tool()))
          .field("actor", clip(approval.actor()))
          .field("reason", outside(approval.reason(), maskOf(approval.server())));
    } else if (event instanceof ReloadEvent reload) {
      reload(chain.begin("reload", millis), reload);
    } else if (event instanceof AdminEvent admin) {
      chain
          .begin("admin", millis)
          .field("actor", clip(admin.actor()))
          .field("action", clip(admin.action()))
          .field("target", outside(admin.target()))
          .field("reason", outside(admin.reason()));
    } else if (event instanceof RelayedEvent relayed) {
      begin(relayed.event(), entry);
      chain
          .pending()
          .field("via", clip(relayed.via()))
          .field("at", Timestamps.format(relayed.atMillis()))
          .field("relayId", clip(relayed.id()))
          .field("origin", clip(relayed.origin()));
    } else {
      var drift = (DriftEvent) event;
      chain
          .begin("drift", millis)
          .field("server", clip(drift.server()))
          .field("tool", outside(drift.tool()))
          .field("change", drift.change())
          .field("reason", outside(drift.detail()));
    }
  }

  /** Writes one record for several events that were alike. */
  void write(Coalescer.Tally tally, long millis) {
    Coalescer.Kind kind = tally.kind();
    chain
        .begin(kind.outcome() == null ? "auth_failure" : "decision", millis)
        .field("port", kind.port())
        .field("remote", clip(kind.remote()))
        .field("identity", clip(kind.identity()))
        .field("server", outside(kind.server()))
        .field("method", outside(kind.method()))
        .field("tool", outside(kind.tool(), maskOf(kind.server())))
        .field("outcome", kind.outcome() == null ? null : kind.outcome().label())
        .field("rule", clip(kind.rule()))
        .field("policy", kind.policyDigest() == null ? null : shorten(kind.policyDigest()))
        .field("reason", outside(kind.reason(), maskOf(kind.server())))
        .field("count", tally.count())
        .field("since", Timestamps.format(tally.sinceMillis()));
    name(kind.identity());
    chain.seal();
  }

  private void name(@Nullable String identity) {
    People known = people;
    Person person =
        known == null || identity == null || identity.indexOf(':') < 0
            ? null
            : known.recent(identity);
    if (person != null && person.name() != null) {
      chain.pending().field("name", outside(person.name()));
      if (!person.handles().contains(person.name())) {
        chain.pending().name("nameUnverified").ascii("true");
      }
    }
  }

  private void decision(RecordBuffer out, DecisionEvent event, byte @Nullable [] digested) {
    SecretsSeen seen = event.evidence().secrets();
    AuditMask general = maskOf(null);
    AuditMask mask = seen == null ? maskOf(event.server()) : general.also(seen.also());
    out.field("call", event.call())
        .field("identity", clip(event.identity()))
        .field("session", outside(event.session(), general))
        .field("server", clip(event.server()))
        .field("method", outside(event.method(), general))
        .field("tool", outside(event.tool(), mask))
        .field("category", event.category() == null ? null : event.category().key())
        .field("outcome", event.outcome().label())
        .field("rule", clip(event.rule()))
        .field("reason", outside(event.reason(), mask))
        .field("policy", shorten(event.policyDigest()))
        .field("traceId", event.traceId());
    if (event.approvalId() != null) {
      out.field("approvalId", clip(event.approvalId())).field("approver", clip(event.approver()));
    }
    if (!event.exemptions().isEmpty()) {
      out.name("exceptions").put('[');
      event.exemptions().forEach(one -> out.separator().literal(JsonValue.of(one.encode())));
      out.put(']');
    }
    flow(out, event.flow(), event.evidence().after());
    Dissent candidate = event.candidate();
    if (candidate != null) {
      out.name("candidate").ascii("{\"outcome\":").string(candidate.outcome().label());
      out.field("rule", clip(candidate.rule())).field("policy", shorten(candidate.policyDigest()));
      out.put('}');
    }
    if (event.shadow()) {
      out.name("shadow").ascii("true");
    }
    if (seen != null) {
      secrets(out, seen.found());
    }
    if (seen != null && !seen.also().isEmpty()) {
      out.name("secretsSought").put('[');
      seen.also().forEach(kind -> out.separator().string(kind.id()));
      out.put(']');
    }
    if (event.arguments() != null) {
      arguments.write(out, event.arguments(), digested, event.evidence(), mask);
    }
  }

  private void redaction(RecordBuffer out, RedactionEvent event) {
    out.field("call", event.call())
        .field("identity", clip(event.identity()))
        .field("server", clip(event.server()))
        .field("method", outside(event.method()))
        .field("tool", outside(event.tool(), maskOf(event.server())));
    secrets(out, event.secrets());
    if (event.shadow()) {
      out.name("shadow").ascii("true");
    }
  }

  private static void secrets(RecordBuffer out, Map<String, Integer> byKind) {
    out.name("secrets").put('{');
    new TreeMap<>(byKind)
        .forEach((kind, count) -> out.separator().string(kind).put(':').ascii(count.toString()));
    out.put('}');
  }

  /**
   * {@code after} is there whenever a rule asked, and lacks the call if the store had no answer.
   */
  private void flow(RecordBuffer out, Flow flow, Set<String> asked) {
    if (!flow.set().isEmpty()) {
      out.name("taints").put('[');
      flow.set().forEach(label -> out.separator().string(label));
      out.put(']');
    }
    if (asked.isEmpty()) {
      return;
    }
    out.name("after").put('[');
    Carried carried = flow.carried();
    for (String label : carried.unknown() ? asked : carried.labels()) {
      out.separator().ascii("{\"taint\":").string(label);
      flow.carried()
          .find(label)
          .ifPresent(
              taint ->
                  out.field("server", clip(taint.server()))
                      .field("tool", outside(taint.source()))
                      .field("at", Timestamps.format(taint.at().toEpochMilli())));
      out.put('}');
    }
    out.put(']');
  }

  private void reload(RecordBuffer out, ReloadEvent event) {
    out.field("status", event.problem() == null ? "applied" : "rejected")
        .field("reason", outside(event.problem()));
    if (event.problem() == null) {
      changes(out, event.changes());
      access(out, event.access());
    }
    out.name("policies").put('{');
    new TreeMap<>(event.policyDigests())
        .entrySet().stream()
            .limit(MAX_POLICIES)
            .forEach(
                policy ->
                    out.separator()
                        .string(policy.getKey())
                        .put(':')
                        .string(shorten(policy.getValue())));
    out.put('}');
  }

  private void changes(RecordBuffer out, List<String> changes) {
    out.name("changes").put('[');
    for (String change : changes.subList(0, Math.min(MAX_CHANGES, changes.size()))) {
      out.separator().string(clipTo(MAX_CHANGE_LENGTH, maskOf(null).apply(change)));
    }
    out.put(']');
    if (changes.size() > MAX_CHANGES) {
      out.field("unlistedChanges", changes.size() - MAX_CHANGES);
    }
  }

  private void access(RecordBuffer out, List<AccessChange> changes) {
    int end = out.length() + MAX_ACCESS_BYTES;
    int listed = 0;
    out.name("access").put('[');
    for (; listed < changes.size() && out.length() < end; listed++) {
      AccessChange change = changes.get(listed);
      out.separator().ascii("{\"server\":").string(change.server());
      names(out, "who", "unlistedWho", change.who());
      names(out, "tools", "unlistedTools", change.tools());
      out.field("from", change.from()).field("to", change.to()).put('}');
    }
    out.put(']');
    if (listed < changes.size()) {
      out.field("unlistedAccess", changes.size() - listed);
    }
  }

  private void names(RecordBuffer out, String key, String keyOfRest, List<String> names) {
    int end = out.length() + MAX_ACCESS_BYTES / 8;
    int listed = 0;
    out.name(key).put('[');
    for (; listed < names.size() && out.length() < end; listed++) {
      out.separator().string(clipTo(MAX_CHANGE_LENGTH, maskOf(null).apply(names.get(listed))));
    }
    out.put(']');
    if (listed < names.size()) {
      out.field(keyOfRest, names.size() - listed);
    }
  }

  private static String clipTo(int length, String text) {
    return text.length() <= length ? text : text.substring(0, length) + "...";
  }

  private static String shorten(String digest) {
    return digest.length() > POLICY_DIGEST_LENGTH
        ? digest.substring(0, POLICY_DIGEST_LENGTH)
        : digest;
  }

  private @Nullable String outside(@Nullable String text) {
    return outside(text, maskOf(null));
  }

  private static @Nullable String outside(@Nullable String text, AuditMask mask) {
    return text == null ? null : clip(mask.apply(text));
  }

  private static @Nullable String clip(@Nullable String text) {
    return text == null ? null : clipTo(MAX_TEXT_LENGTH, text);
  }
}
