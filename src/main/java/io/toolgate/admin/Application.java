package io.toolgate.admin;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** What runs inside Quarkus. Both methods are called on the main thread, and may block. */
public interface Application {
  /**
   * Starts serving. Until it returns, readiness fails and admin requests wait. Whatever it throws
   * is thrown by {@link AdminPort#run}, after {@link #stop}.
   */
  AdminBackend start(Platform platform);

  /**
   * Drains and releases whatever {@link #start} got as far as opening. Readiness already fails, and
   * Vert.x, the admin port and the probes stay up until this returns.
   */
  void stop();

  /** What Quarkus provides. */
  interface Platform {
    Vertx vertx();

    MeterRegistry meters();

    /** The admin port's address, with the port that was bound; null without an admin port. */
    @Nullable URI adminUrl();

    /** Makes an admin token that lasts as long as the process, for the demo to print. */
    String issueAdminToken();

    /** Ends the process as SIGTERM would, but with this exit code. Any thread may call it. */
    void exit(int code);
  }
}
