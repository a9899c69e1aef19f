package io.toolgate.admin;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.vertx.http.HttpServer;
import io.smallrye.health.SmallRyeHealthReporter;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts and stops the {@link Application} on the main thread, while Quarkus is up. */
@Singleton
@Unremovable
final class Lifecycle implements QuarkusApplication, Application.Platform {
  private static final Logger LOG = Logger.getLogger(Lifecycle.class);

  private record Launch(AdminPort.Options options, Application application) {}

  /** Carries the application's exception through Quarkus, apart from Quarkus's own. */
  static final class ApplicationFailure extends RuntimeException {
    private final RuntimeException failure;

    ApplicationFailure(RuntimeException failure) {
      super(failure);
      this.failure = failure;
    }

    RuntimeException failure() {
      return failure;
    }
  }

  // Quarkus makes this bean itself, so a static field is the only way to hand it anything.
  private static @Nullable Launch prepared;

  private final Launch launch = Objects.requireNonNull(prepared, "start Quarkus with AdminPort");
  private final Semaphore inCharge = new Semaphore(1);
  private final Vertx vertx;
  private final PrometheusMeterRegistry meters;
  private final SmallRyeHealthReporter health;
  private final HttpServer adminServer;
  private final Running running;
  private final OwnerTokens ownerTokens;

  Lifecycle(
      Vertx vertx,
      PrometheusMeterRegistry meters,
      SmallRyeHealthReporter health,
      HttpServer adminServer,
      Running running) {
    this.vertx = vertx;
    this.meters = meters;
    this.health = health;
    this.adminServer = adminServer;
    this.running = running;
    this.ownerTokens = new OwnerTokens(running);
  }

  static void prepare(AdminPort.Options options, Application application) {
    prepared = new Launch(options, application);
  }

  @Override
  public int run(String... args) {
    inCharge.acquireUninterruptibly();
    try {
      openProbePort();
      serve();
      return 0;
    } catch (StartFailure e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ApplicationFailure(e);
    } finally {
      inCharge.release();
    }
  }

  /** On a signal Quarkus shuts down from another thread; this holds it until we have drained. */
  void awaitApplication(@Observes ShutdownDelayInitiatedEvent event) {
    inCharge.acquireUninterruptibly();
    inCharge.release();
  }

  private void openProbePort() {
    InetSocketAddress probe = launch.options().probe();
    if (probe != null) {
      int port = new ProbeServer(vertx, health, meters).listen(probe);
      LOG.infof("probe port on %s", url(probe, port));
    }
  }

  private void serve() {
    try {
      ownerTokens.takeFromEnvironment();
      running.started(launch.application().start(this));
      URI adminUrl = adminUrl();
      if (adminUrl != null) {
        LOG.infof("admin port on %s", adminUrl);
        ownerTokens.offerIfNobodyCanLogIn(adminUrl);
      }

      Quarkus.waitForExit();
    } finally {
      running.stopping();
      launch.application().stop();
    }
  }

  @Override
  public Vertx vertx() {
    return vertx;
  }

  // Not Quarkus's composite registry, whose meters add a hop to every count.
  @Override
  public MeterRegistry meters() {
    return meters;
  }

  @Override
  public @Nullable URI adminUrl() {
    InetSocketAddress admin = launch.options().admin();
    return admin == null ? null : url(admin, adminServer.getPort());
  }

  @Override
  public String issueAdminToken() {
    return ownerTokens.issue();
  }

  @Override
  public void exit(int code) {
    Quarkus.asyncExit(code);
  }

  private static URI url(InetSocketAddress address, int port) {
    String host = address.getHostString();
    boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
    return URI.create("http://" + (bareIpv6 ? "[" + host + "]" : host) + ":" + port);
  }
}
