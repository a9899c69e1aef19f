package io.toolgate.gateway.relay;

import io.toolgate.gateway.agent.ByteBudget;
import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Interruption;
import io.toolgate.gateway.call.Ledger;
import io.toolgate.gateway.call.OpenCalls;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.gateway.session.Rounds;
import io.toolgate.gateway.session.Session;
import io.toolgate.gateway.session.Sessions;
import io.toolgate.gateway.session.Tasks;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;

/** The last stage: it sends the request, once. */
public final class Forward implements Stage {
  private final Ledger ledger;
  private final Sessions sessions;
  private final OpenCalls openCalls;
  private final Screen screen;
  private final ByteBudget budget;

  public Forward(
      Ledger ledger,
      Sessions sessions,
      Rounds rounds,
      Tasks tasks,
      OpenCalls openCalls,
      ByteBudget budget) {
    this.ledger = ledger;
    this.sessions = sessions;
    this.openCalls = openCalls;
    this.screen = new Screen(ledger, rounds, tasks);
    this.budget = budget;
  }

  @Override
  public Future<Step> apply(Call call) {
    Session session = call.session();
    if (call.messageIfAny() != null) {
      call.route().server().meters().timeAdded(call.nanosWorked());
    } else if (session != null && call.request().method().equals(HttpMethod.DELETE)) {
      if (session.upstreamId() == null) {
        // The server knows nothing of this session.
        end(call, session);
        call.responder().end(200);
        return DONE;
      }
      new Relay(call, ledger, sessions, screen, budget, () -> end(call, session)).start();
      return DONE;
    }
    new Relay(call, ledger, sessions, screen, budget, () -> {}).start();
    return DONE;
  }

  private void end(Call ending, Session session) {
    sessions.end(session);
    openCalls.forEach(
        call ->
            !call.equals(ending)
                && session.equals(call.session())
                && (call.isStandingStream() || call.isHeld()),
        call -> call.interrupt(Interruption.CLOSING));
  }
}
