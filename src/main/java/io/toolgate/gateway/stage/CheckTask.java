package io.toolgate.gateway.stage;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.toolgate.gateway.session.Tasks;
import io.vertx.core.Future;

/** A task answers only to the identity whose call made it. */
public final class CheckTask implements Stage {
  private final Tasks tasks;

  public CheckTask(Tasks tasks) {
    this.tasks = tasks;
  }

  @Override
  public Future<Step> apply(Call call) {
    String taskId = call.message().subject();
    if (taskId == null || !call.message().method().startsWith("tasks/")) {
      return PROCEED;
    }
    return tasks
        .belongsTo(call.route().owner(), taskId)
        .map(
            own ->
                own
                    ? Step.Flow.PROCEED
                    : Refusal.denied(
                        "tasks", "no call of this identity has made a task with that id."));
  }
}
