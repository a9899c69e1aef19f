package io.toolgate.admin;

import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Asynchronous, so that a probe never queues behind slow work on the worker pool. */
@Readiness
@Singleton
final class ReadinessCheck implements AsyncHealthCheck {
  private final Running running;

  ReadinessCheck(Running running) {
    this.running = running;
  }

  @Override
  public Uni<HealthCheckResponse> call() {
    List<String> reasons = running.reasonsNotReady();
    var response = HealthCheckResponse.named("toolgate").status(reasons.isEmpty());
    if (!reasons.isEmpty()) {
      response.withData("reason", String.join("; ", reasons));
    }
    return Uni.createFrom().item(response.build());
  }
}
