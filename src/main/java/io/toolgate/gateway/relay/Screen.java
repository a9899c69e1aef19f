package io.toolgate.gateway.relay;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Ledger;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Route;
import io.toolgate.gateway.server.RunningServer;
import io.toolgate.gateway.session.Rounds;
import io.toolgate.gateway.session.Tasks;
import io.toolgate.json.JsonEdit;
import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.json.MalformedJsonException;
import io.toolgate.json.StrictJson;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.mcp.Envelope;
import io.toolgate.mcp.ErrorCodes;
import io.toolgate.mcp.Message;
import io.toolgate.mcp.Methods;
import io.toolgate.mcp.Replies;
import io.toolgate.mcp.Revisions;
import io.toolgate.policy.Decision;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies the policy to what a server sends. Most messages pass without being parsed. */
final class Screen {
  private final Ledger ledger;
  private final Rounds rounds;
  private final TaskResults taskResults;

  Screen(Ledger ledger, Rounds rounds, Tasks tasks) {
    this.ledger = ledger;
    this.rounds = rounds;
    this.taskResults = new TaskResults(tasks);
  }

  /** Whether a response with this outline has to be read whole. */
  static boolean mustRead(Call call, Envelope envelope) {
    return Lists.applies(call, envelope)
        || TaskResults.applies(call, envelope)
        || asksForInput(envelope);
  }

  private static boolean asksForInput(Envelope envelope) {
    return envelope.resultKeys().contains(Rounds.STATE)
        || envelope.resultKeys().contains("inputRequests");
  }

  static String describe(Throwable failure) {
    if (failure instanceof MalformedJsonException) {
      return "the server's reply cannot be read: " + failure.getMessage();
    }
    return failure instanceof StoreUnavailableException
        ? "the server answered, but the gateway's state store is unavailable ("
            + failure.getMessage()
            + ")"
        : "the server's reply cannot be read";
  }

  /** The message as the agent may have it; empty if it is not for the agent. */
  Future<Optional<byte[]>> apply(Call call, byte[] bytes, Envelope envelope) {
    RunningServer server = call.route().server();
    String method = envelope.method();
    boolean diagnostic =
        envelope.isError()
            || envelope.resultKeys().contains("isError")
            || "notifications/message".equals(method);
    byte[] masked =
        server.resultMask(call.grant()).apply(diagnostic ? server.errorMask().apply(bytes) : bytes);
    if (method != null) {
      return Future.succeededFuture(
          Optional.of(masked)
              .filter(message -> !envelope.isResponse() && passes(call, method, envelope.id())));
    } else if (envelope.resultKeys().isEmpty() || !mustRead(call, envelope)) {
      return Future.succeededFuture(Optional.of(masked));
    }
    return call.compute(
            masked.length,
            () -> {
              JsonValue response = StrictJson.parse(masked);
              return Lists.applies(call, envelope)
                  ? Lists.filter(call.route(), response)
                  : response;
            })
        .compose(
            response ->
                TaskResults.applies(call, envelope)
                    ? taskResults.apply(call.route().owner(), response)
                    : Future.succeededFuture(response))
        .compose(
            response ->
                asksForInput(envelope)
                    ? nextRound(call, response)
                    : Future.succeededFuture(response))
        .map(response -> Optional.of(response.toBytes()));
  }

  private boolean passes(Call call, String method, @Nullable JsonValue id) {
    Route route = call.route();
    if (id == null) {
      observe(call, method);
      return route.isShadow() || route.anyGrant(rules -> rules.methodOverride(method) == null);
    }
    Refusal refusal = refusalOf(call, method);
    if (refusal != null) {
      UpstreamRequests.tell(call, refusal.asError(id));
      return false;
    }
    if (call.responder().acceptsEvents()) {
      call.responder().openEvents();
    }
    if (!call.responder().isEventStream()) {
      // Left unanswered, the server would wait out the call's whole deadline.
      UpstreamRequests.tell(
          call,
          Replies.error(
              id,
              ErrorCodes.UNAVAILABLE,
              "the client accepts no event stream, so it cannot be asked"));
      return false;
    }
    return true;
  }

  private static void observe(Call call, String notification) {
    Message request = call.messageIfAny();
    if (notification.equals(Methods.TOOLS_CHANGED)) {
      call.route().server().link().toolsChanged();
    } else if (notification.equals(Methods.LISTEN_ACKNOWLEDGED) && request != null) {
      JsonValue wanted = request.params().at("notifications", "toolsListChanged");
      if (wanted != null && wanted.isTrue()) {
        call.toolsChangedNotice(
            Replies.notification(
                Methods.TOOLS_CHANGED,
                "{\"_meta\":{"
                    + JsonText.quote(Revisions.SUBSCRIPTION_KEY)
                    + ":"
                    + request.id()
                    + "}}"));
      }
    }
  }

  /** Records a refusal of what the server asks of the agent, and returns it if it applies. */
  private @Nullable Refusal refusalOf(Call call, String method) {
    Decision.Deny denial = call.route().denial(method);
    if (denial == null) {
      return null;
    }
    ledger.refusedServer(call, method, Refusal.of(denial));
    return call.route().isShadow() ? null : Refusal.of(denial);
  }

  private Future<JsonValue> nextRound(Call call, JsonValue response) {
    Message request = call.messageIfAny();
    JsonValue questions = response.at("result", "inputRequests");
    for (JsonValue.Member question :
        (questions == null ? JsonValue.EMPTY_OBJECT : questions).members()) {
      Refusal refusal =
          refusalOf(call, Objects.requireNonNullElse(question.value().text("method"), ""));
      if (refusal != null) {
        return Future.succeededFuture(
            JsonValue.of(
                request == null ? refusal.asError(response.get("id")) : refusal.answer(request)));
      }
    }
    if (request == null
        || !Rounds.mayHaveRounds(request)
        || !"input_required".equals(response.text("result", "resultType"))) {
      return Future.succeededFuture(response);
    }
    Rounds.Round round = call.judgement().round();
    return call.compute(request.bytes().length, () -> Rounds.digest(request))
        .compose(
            digest ->
                rounds.seal(
                    call.route().owner(),
                    digest,
                    round == null ? 2 : round.number() + 1,
                    call.judgement().approvedUnder(),
                    response.text("result", Rounds.STATE)))
        .map(state -> JsonEdit.set(response, JsonText.value(state), "result", Rounds.STATE));
  }
}
