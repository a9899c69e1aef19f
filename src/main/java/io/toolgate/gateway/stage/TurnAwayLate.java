package io.toolgate.gateway.stage;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.mcp.Message;
import io.vertx.core.Future;

/**
 * A stopping gateway takes no new work, but calls in flight may need an answer or a notification to
 * finish.
 */
public final class TurnAwayLate implements Stage {
  @Override
  public Future<Step> apply(Call call) {
    Message message = call.messageIfAny();
    return call.isLate() && (message == null || message.isRequest())
        ? Step.Rejection.of(503, "the gateway is stopping").now()
        : PROCEED;
  }
}
