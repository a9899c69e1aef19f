package io.toolgate.gateway.stage;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Route;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.gateway.server.ToolStanding;
import io.toolgate.gateway.server.ToolView;
import io.toolgate.mcp.Methods;
import io.vertx.core.Future;
import java.util.Objects;

/** Finds a called tool's category and pin, where the policy or a pin file needs them. */
public final class LookUpTool implements Stage {
  @Override
  public Future<Step> apply(Call call) {
    Route route = call.route();
    if (!call.message().is(Methods.TOOLS_CALL) || !route.needsDefinitions()) {
      return PROCEED;
    }
    String tool = Objects.requireNonNull(call.message().subject());
    ToolView view = route.view();
    return call.adopt(view.tools())
        .transform(
            listed -> {
              ToolStanding standing =
                  listed.succeeded()
                      ? route.server().standing(tool, view.definition(tool))
                      : route.server().unlisted(tool);
              call.judgement().standing(standing);
              return PROCEED;
            });
  }
}
