package io.toolgate.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.toolgate.approval.Approvals;
import io.toolgate.attention.Concern;
import io.toolgate.attention.Outage;
import io.toolgate.audit.AuditLog;
import io.toolgate.config.Configuration;
import io.toolgate.config.Server;
import io.toolgate.config.Settings;
import io.toolgate.crypto.Sealer;
import io.toolgate.exemption.Exemptions;
import io.toolgate.gateway.agent.AgentHandler;
import io.toolgate.gateway.agent.AgentReply;
import io.toolgate.gateway.agent.AgentRequest;
import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Interruption;
import io.toolgate.gateway.call.OpenCalls;
import io.toolgate.gateway.call.Parent;
import io.toolgate.gateway.call.Route;
import io.toolgate.gateway.call.Visitor;
import io.toolgate.gateway.merged.Findings;
import io.toolgate.gateway.observer.MetricsObserver;
import io.toolgate.gateway.server.Deployment;
import io.toolgate.gateway.server.Deployments;
import io.toolgate.gateway.server.GatewayClock;
import io.toolgate.gateway.server.Link;
import io.toolgate.gateway.server.RunningServer;
import io.toolgate.gateway.session.Owner;
import io.toolgate.gateway.session.Seals;
import io.toolgate.identity.Authentication;
import io.toolgate.identity.Authenticator;
import io.toolgate.identity.SignIn;
import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.login.LoggedInUpstream;
import io.toolgate.login.LoginTarget;
import io.toolgate.login.ServerLogins;
import io.toolgate.memory.MemoryBudget;
import io.toolgate.secret.RecentTokens;
import io.toolgate.store.StateStore;
import io.toolgate.trace.Tracing;
import io.toolgate.upstream.Upstream;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gateway behind its listeners: it serves requests, follows reloads and blocks, and drains. */
public final class Gateway implements AgentHandler {
  /**
   * All that the gateway takes from outside. Whoever opened the store and the log closes them.
   *
   * @param connect makes the way to a server, without using it yet
   */
  public record Parts(
      StateStore store,
      Approvals approvals,
      AuditLog audit,
      MeterRegistry meters,
      MemoryBudget budget,
      GatewayClock clock,
      Optional<Tracing> tracing,
      Function<Server, Upstream> connect) {}

  private static final long POLL_MILLIS = 20;

  private final Vertx vertx;
  private final Parts parts;
  private final @Nullable URI adminUrl;
  private final ServerLogins logins;
  private final Deployments deployments;
  private final OpenCalls openCalls;

  private final Seals seals;
  private final MetricsObserver metrics;
  private final Authenticator authenticator;
  private final Pipeline pipeline;
  private final Findings mergeFindings;
  private final Set<Link> retired = ConcurrentHashMap.newKeySet();
  private volatile boolean draining;
  private volatile boolean closed;

  public Gateway(Vertx vertx, Configuration configuration, Parts parts, @Nullable URI adminUrl) {
    Settings settings = configuration.settings();
    this.vertx = vertx;
    this.parts = parts;
    this.adminUrl = adminUrl;
    this.logins =
        new ServerLogins(
            vertx,
            parts.store(),
            settings.store(),
            settings.sessionKeys().stream().map(Settings.Secret::bytes).toList(),
            parts.clock());
    this.deployments =
        new Deployments(
            vertx, parts.meters(), parts.audit(), parts.clock(), this::connect, configuration);
    this.metrics = new MetricsObserver(parts.meters());
    this.openCalls =
        new OpenCalls(vertx, parts.clock(), parts.budget(), () -> settings().heartbeat());
    this.seals =
        new Seals(
            parts.store(),
            settings.store().namespace(),
            settings.sessionKeys().stream().map(Settings.Secret::bytes).toList());
    this.authenticator =
        new Authenticator(
            vertx, parts.clock(), parts.meters(), parts.budget().pool(MemoryBudget.Use.SIGNATURES));
    this.mergeFindings = new Findings(parts.clock());
    this.pipeline =
        new Assembly(parts, deployments, openCalls, seals, authenticator, metrics, mergeFindings)
            .pipeline(this::runChild, this::whereToApprove);
    parts.audit().nameBy(parts.store().people());
    parts.budget().export(parts.meters());
    Gauge.builder("toolgate.open.requests", openCalls, OpenCalls::size)
        .description("Requests whose reply is not over")
        .register(parts.meters());
    parts.store().blocks().watch(identity -> openCalls.forEach(this::closeIfBlocked));
    parts.store().exemptions().watch(this::announceToolsChanged);
    // Fetched now, so that sessions go on working if the store fails later.
    seals.sealer();
    // Rules may have changed while the gateway was stopped.
    parts
        .approvals()
        .voidOutdated(
            new OutdatedApprovals(deployments.current(), null, parts.store().exemptions()));
  }

  private Upstream connect(Server server, RecentTokens tokens) {
    Upstream plain = parts.connect().apply(server);
    return LoginTarget.of(server.name(), server.upstream(), "")
        .<Upstream>map(
            login ->
                new LoggedInUpstream(plain, logins, login, tokens::add, this::consoleForPeople))
        .orElse(plain);
  }

  /** Without sign-in the console has no Connections page to send anybody to. */
  private Optional<URI> consoleForPeople() {
    return console().filter(url -> configuration().adminUsers().signIn() != null);
  }

  @Override
  public void handle(AgentRequest request, AgentReply reply) {
    pipeline.run(openCalls.open(request, reply, closed));
  }

  private void runChild(Parent parent, AgentRequest request, AgentReply reply) {
    pipeline.run(openCalls.open(request, reply, closed).childOf(parent));
  }

  /** What the merged endpoint has had to leave out. */
  public List<Concern> mergeConcerns() {
    return mergeFindings.concerns(configuration());
  }

  public Configuration configuration() {
    return deployments.current().configuration();
  }

  public Optional<RunningServer> server(String name) {
    return Optional.ofNullable(deployments.current().server(name));
  }

  public ServerLogins logins() {
    return logins;
  }

  public Optional<URI> console() {
    return Optional.ofNullable(settings().adminPublicUrl()).or(() -> Optional.ofNullable(adminUrl));
  }

  public String withoutSecrets(String json) {
    return new String(deployments.current().masks().forErrors().apply(json.getBytes(UTF_8)), UTF_8);
  }

  /** The same for plain text. */
  public String masked(String text) {
    return JsonValue.of(withoutSecrets(JsonText.quote(text))).asText();
  }

  public Map<String, Outage.Lapse> issuerOutages() {
    return authenticator.outages(configuration().identities());
  }

  public Future<Authentication> verifyIdToken(SignIn signIn, String token) {
    return authenticator.verifyIdToken(configuration().identities(), signIn, token);
  }

  public Future<Sealer> sealer() {
    return seals.sealer();
  }

  public MemoryBudget budget() {
    return parts.budget();
  }

  public boolean isDraining() {
    return draining;
  }

  public void countRejected(int status) {
    metrics.countRejected(status);
  }

  /**
   * New calls use the new configuration at once; open ones finish, if their caller still has
   * access.
   */
  public void reload(Configuration configuration) {
    Deployment previous = deployments.replace(configuration);
    Deployment current = deployments.current();
    openCalls.forEach(call -> call.follow(current));
    parts
        .approvals()
        .voidOutdated(new OutdatedApprovals(current, previous, parts.store().exemptions()));
    for (Link link : previous.links()) {
      if (!current.links().contains(link)) {
        retired.add(link);
        until(() -> !openCalls.anyMatch(call -> call.uses(link)), Duration.ofDays(1))
            .compose(unused -> link.upstream().close())
            .onComplete(done -> retired.remove(link));
      }
    }
  }

  /**
   * Serves on for the configured delay, while balancers notice that readiness fails. Then answers
   * held calls, closes streams, lets calls in flight finish, and stops the servers' processes.
   */
  public Future<Void> drain() {
    draining = true;
    return until(() -> false, settings().shutdownDelay())
        .compose(
            delayed -> {
              closed = true;
              parts.approvals().drain();
              return until(this::closeStreamsAndSeeIfIdle, settings().shutdownGrace());
            })
        .compose(
            finished -> {
              openCalls.forEach(call -> call.interrupt(Interruption.CLOSING));
              return until(() -> openCalls.size() == 0, Duration.ofSeconds(1));
            })
        .compose(
            idle -> {
              openCalls.stopSweeping();
              return Future.join(
                  Stream.concat(deployments.current().links().stream(), retired.stream())
                      .map(link -> link.upstream().close())
                      .toList());
            })
        .mapEmpty();
  }

  private boolean closeStreamsAndSeeIfIdle() {
    openCalls.forEach(Call::isStandingStream, call -> call.interrupt(Interruption.CLOSING));
    // A connection that waits for its turn is owed its 503.
    return openCalls.size() == 0 && budget().pool(MemoryBudget.Use.ARRIVALS).used() == 0;
  }

  private Future<Void> until(BooleanSupplier condition, Duration atMost) {
    if (condition.getAsBoolean() || atMost.isZero()) {
      return Future.succeededFuture();
    }
    Promise<Void> done = Promise.promise();
    long start = System.nanoTime();
    vertx.setPeriodic(
        POLL_MILLIS,
        timer -> {
          if (condition.getAsBoolean() || System.nanoTime() - start >= atMost.toNanos()) {
            vertx.cancelTimer(timer);
            done.tryComplete();
          }
        });
    return done.future();
  }

  private void announceToolsChanged(Exemptions.Beneficiary whose) {
    var owner = new Owner(whose.identity(), whose.server());
    openCalls.forEach(
        call -> {
          Route route = call.routeIfKnown();
          Visitor visitor = call.visitor();
          return call.isStandingStream()
              && (visitor != null
                  ? visitor.caller().name().equals(owner.identity())
                  : route != null && route.owner().equals(owner));
        },
        Call::announceToolsChanged);
  }

  private void closeIfBlocked(Call call) {
    Route route = call.routeIfKnown();
    if (route != null && parts.store().blocks().isBlocked(route.caller().name())) {
      call.interrupt(Interruption.REVOKED);
    }
  }

  private Settings settings() {
    return configuration().settings();
  }

  /** An address alone: the console asks for a login, and an agent is never given a way past it. */
  private String whereToApprove() {
    return console()
            .map(url -> "in the console at " + url)
            .orElse("in the console that `toolgate console` opens")
        + " or with `toolgate approvals approve`";
  }
}
