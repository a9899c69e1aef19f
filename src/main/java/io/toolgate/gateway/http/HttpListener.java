package io.toolgate.gateway.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.toolgate.config.Settings;
import io.toolgate.fatal.Fatal;
import io.toolgate.gateway.Gateway;
import io.toolgate.memory.MemoryBudget;
import io.toolgate.memory.MemoryBudget.Use;
import io.toolgate.net.FlushesInTurn;
import io.toolgate.net.ReadSize;
import io.toolgate.text.Failures;
import io.toolgate.vertx.Contexts;
import io.toolgate.vertx.NettyParts;
import io.toolgate.vertx.WatchedServer;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jboss.logging.Logger;

/** The agents' port: a server on each event loop, so that a call never changes threads. */
public final class HttpListener {
  private static final Logger LOG = Logger.getLogger(HttpListener.class);

  /** Tokens with many claims and sealed session ids outgrow the usual 8 KiB. */
  private static final int MAX_HEADER_BYTES = 32 * 1024;

  private static final int MAX_STREAMS_PER_CONNECTION = 1000;

  /**
   * Vert.x gives all servers that ask for the same negative port one free port. Quarkus takes the
   * first few for the admin port.
   */
  private static final int SHARED_FREE_PORT = -1000;

  private final Vertx vertx;
  private final String deployment;
  private final int port;

  private HttpListener(Vertx vertx, String deployment, int port) {
    this.vertx = vertx;
    this.deployment = deployment;
    this.port = port;
  }

  public static Future<HttpListener> listen(Vertx vertx, Gateway gateway) {
    var port = new AtomicInteger();
    var onEachLoop =
        new DeploymentOptions().setInstances(Runtime.getRuntime().availableProcessors());
    return vertx
        .deployVerticle(() -> new Loop(gateway, port), onEachLoop)
        .map(deployment -> new HttpListener(vertx, deployment, port.get()));
  }

  public int port() {
    return port;
  }

  public Future<Void> close() {
    return vertx.undeploy(deployment);
  }

  private static HttpServerOptions options(Settings settings) {
    var options =
        new HttpServerOptions()
            .setHost(settings.listen().host())
            .setPort(settings.listen().port() == 0 ? SHARED_FREE_PORT : settings.listen().port())
            .setAcceptBacklog(4096)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxChunkSize(MemoryBudget.SMALL_BODY_BYTES)
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setInitialSettings(
                new Http2Settings()
                    .setMaxConcurrentStreams(MAX_STREAMS_PER_CONNECTION)
                    .setMaxHeaderListSize(MAX_HEADER_BYTES))
            // A window for every stream, or one that waits for memory would stall the rest.
            .setHttp2ConnectionWindowSize(
                MAX_STREAMS_PER_CONNECTION * Http2Settings.DEFAULT_INITIAL_WINDOW_SIZE)
            // For peers that never speak, or stop reading. Heartbeats keep a waiting call clear of
            // it.
            .setIdleTimeout(
                (int)
                    Math.max(
                        settings.idleTimeout().toMillis(), 2 * settings.heartbeat().toMillis()))
            .setIdleTimeoutUnit(TimeUnit.MILLISECONDS);
    Settings.Tls tls = settings.tls();
    if (tls != null) {
      options
          .setSsl(true)
          .setUseAlpn(true)
          .setKeyCertOptions(
              new PemKeyCertOptions()
                  .setCertPath(tls.certificate().toString())
                  .setKeyPath(tls.key().toString()));
    }
    return options;
  }

  static void connectionFailed(Throwable failure) {
    Fatal.ifError(failure);
    LOG.debugf("an agent's connection failed: %s", Failures.describe(failure));
  }

  private static final class Loop extends AbstractVerticle {
    private final Gateway gateway;
    private final AtomicInteger port;

    Loop(Gateway gateway, AtomicInteger port) {
      this.gateway = gateway;
      this.port = port;
    }

    @Override
    public void start(Promise<Void> started) {
      Settings settings = gateway.configuration().settings();
      var connections = new IdleConnections(settings, gateway.budget().pool(Use.CONNECTIONS));
      vertx.setPeriodic(connections.sweepMillis(), tick -> connections.closeIdle());
      var turnstile =
          new Turnstile(
              Contexts.eventLoop(context),
              gateway.budget().pool(Use.ARRIVALS).share(Thread.currentThread().getName()),
              System::nanoTime);
      BiConsumer<Channel, Runnable> accepted =
          (channel, serve) -> {
            ReadSize.limitReadsInARow(channel);
            IdleConnections.Entry entry = connections.track(channel);
            turnstile.guard(
                channel,
                entry::leave,
                () -> {
                  entry.beginHearing();
                  serve.run();
                  channel.pipeline().addLast(new DeclineUpgrade());
                });
          };
      new WatchedServer(vertx, options(settings), accepted)
          .connectionHandler(Loop::prepare)
          .exceptionHandler(HttpListener::connectionFailed)
          .requestHandler(new Endpoints(vertx, gateway, connections))
          .listen()
          .onSuccess(server -> port.set(server.actualPort()))
          .<Void>mapEmpty()
          .onComplete(started);
    }

    private static void prepare(HttpConnection connection) {
      connection.exceptionHandler(HttpListener::connectionFailed);
      if (NettyParts.isHttp1(connection)) {
        ChannelHandlerContext last = NettyParts.lastHandler(connection);
        last.pipeline()
            .addBefore(last.name(), "pipeliningLimit", new PipeliningLimit())
            .addBefore(last.name(), "bodyShortcut", new BodyShortcut())
            .addFirst(new FlushesInTurn());
      }
    }
  }
}
