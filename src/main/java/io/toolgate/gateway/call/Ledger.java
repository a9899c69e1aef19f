package io.toolgate.gateway.call;

import io.toolgate.audit.AuditLog;
import io.toolgate.audit.DecisionEvent;
import io.toolgate.audit.Outcome;
import io.toolgate.audit.ResultEvent;
import io.toolgate.gateway.server.RunningServer;
import io.toolgate.gateway.session.Owner;
import io.toolgate.limit.BucketStore;
import io.toolgate.limit.Take;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.Methods;
import io.toolgate.policy.Evidence;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts decisions and results into the audit log and the metrics. */
public final class Ledger {
  /** When allowed, these touch no data and have no effect, so they would only bury the rest. */
  private static final Set<String> ROUTINE =
      Set.of(
          Methods.INITIALIZE,
          Methods.DISCOVER,
          Methods.PING,
          Methods.TOOLS_LIST,
          Methods.PROMPTS_LIST,
          Methods.RESOURCES_LIST,
          Methods.TEMPLATES_LIST);

  private final AuditLog audit;
  private final BucketStore buckets;

  public Ledger(AuditLog audit, BucketStore buckets) {
    this.audit = audit;
    this.buckets = buckets;
  }

  /** Completes once the call's record is with the operating system, so that it may go upstream. */
  public Future<Void> admit(Call call) {
    Message message = call.message();
    Refusal shadowed = call.judgement().shadowed();
    boolean routine =
        message.isRequest()
            ? ROUTINE.contains(message.method())
            : message.method().isEmpty() || Methods.known(message.method()) != null;
    if (routine && shadowed == null) {
      count(call, message.method(), null, false);
      return Future.succeededFuture();
    }
    call.judgement().auditNumber(audit.nextCall());
    return audit
        .append(event(call, message.method(), message, shadowed, shadowed != null))
        .onSuccess(written -> count(call, message.method(), shadowed, shadowed != null));
  }

  /** Records a refusal of the agent's message. */
  public void refused(Call call, Refusal refusal) {
    audit.note(event(call, call.message().method(), call.message(), refusal, false));
    count(call, call.message().method(), refusal, false);
  }

  /** Records a known caller's request that could not be read, or did not fit its headers. */
  public void rejected(Call call, Step.Rejection rejection) {
    Message message = call.messageIfAny();
    audit.note(
        event(
            call,
            message == null ? call.request().method().name() : message.method(),
            message,
            Refusal.denied("request", rejection.reason()),
            false));
  }

  /** Records the verdict on something that the server asked of the agent during this call. */
  public void refusedServer(Call call, String method, Refusal refusal) {
    boolean shadow = call.route().isShadow();
    audit.note(event(call, method, null, refusal, shadow));
    call.route().server().meters().methodDecided(method, refusal.outcome(), shadow);
  }

  public void ended(Call call, ResultEvent.Status status, long nanos) {
    Route route = call.route();
    route.server().meters().upstreamEnded(status, nanos);
    noteResult(call, status, nanos);
  }

  /** Not one byte of the call was sent, so it costs nothing. */
  public void giveBack(Call call) {
    Take.Granted tokens = call.judgement().surrenderTokens();
    if (!tokens.draws().isEmpty()) {
      // If the store fails now the tokens stay spent, which errs on the safe side.
      buckets.giveBack(tokens);
    }
  }

  /** The call ended between two stages. */
  public void abandoned(Call call) {
    giveBack(call);
    noteResult(call, ResultEvent.Status.CANCELLED, 0);
  }

  private void noteResult(Call call, ResultEvent.Status status, long nanos) {
    long number = call.judgement().auditNumber();
    if (number != 0) {
      Owner owner = call.route().owner();
      audit.note(
          new ResultEvent(
              number, owner.identity(), owner.server(), call.message().subject(), status, nanos));
    }
  }

  private static void count(Call call, String method, @Nullable Refusal refusal, boolean shadow) {
    RunningServer server = call.route().server();
    Outcome outcome = refusal == null ? Outcome.ALLOWED : refusal.outcome();
    if (method.equals(Methods.TOOLS_CALL)) {
      String tool = Objects.requireNonNull(call.message().subject());
      server.meters().toolDecided(tool, server.config().policy().names(tool), outcome, shadow);
    } else if (!method.isEmpty()) {
      server.meters().methodDecided(method, outcome, shadow);
    }
    if (refusal != null) {
      server.meters().ruleRefused(refusal.rule(), outcome, shadow);
    }
  }

  private static DecisionEvent event(
      Call call,
      String method,
      @Nullable Message message,
      @Nullable Refusal refusal,
      boolean shadow) {
    Route route = call.route();
    Judgement judgement = call.judgement();
    Route.Ruling ruling = message == null ? null : judgement.ruling();
    return new DecisionEvent(
        route.caller().name(),
        call.sessionName(),
        route.server().name(),
        method.isEmpty() ? "response" : method,
        message == null ? null : message.subject(),
        refusal == null ? Outcome.ALLOWED : refusal.outcome(),
        refusal == null ? judgement.decision().rule() : refusal.rule(),
        refusal == null ? null : refusal.reason(),
        call.grant().rules().digest(),
        shadow,
        message != null && (message.is(Methods.TOOLS_CALL) || message.is(Methods.PROMPTS_GET))
            ? message.arguments()
            : null,
        ruling == null ? Evidence.NONE : ruling.decision().evidence(),
        refusal != null && refusal.approvalId() != null
            ? refusal.approvalId()
            : judgement.approvalId(),
        judgement.standing().category(),
        message == null ? 0 : judgement.auditNumber());
  }
}
