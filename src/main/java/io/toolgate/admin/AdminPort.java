package io.toolgate.admin;

import io.quarkus.runtime.Quarkus;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The one way into Quarkus. Commands that open no port never come here, and so start quickly. */
public final class AdminPort {
  private static final int CANNOT_START = 2;

  /**
   * Where and how to serve. Addresses may be unresolved, and port 0 picks a free port.
   *
   * @param admin the admin port, or null for none
   * @param probe a further port with health and metrics alone, or null for none
   * @param oneAgent whether one event loop will do, which spares each call two changes of thread
   */
  public record Options(
      @Nullable InetSocketAddress admin,
      @Nullable InetSocketAddress probe,
      boolean jsonLogs,
      boolean oneAgent) {}

  private AdminPort() {}

  /**
   * Must precede the first use of any logger, since the JDK picks its log manager once. What is
   * logged before {@link #run} is held back until then.
   */
  public static void prepareLogging() {
    System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
  }

  /**
   * Runs the application until a signal or {@link Application.Platform#exit} ends it. A process can
   * do this once.
   *
   * @return the exit code, which is 2, after one line on stderr, if a port cannot be opened
   */
  public static int run(Options options, Application application) {
    prepareLogging();
    configure(options);
    Lifecycle.prepare(options, application);
    var exitCode = new AtomicInteger();
    var failure = new AtomicReference<@Nullable Throwable>();
    Thread main = Thread.currentThread();
    Quarkus.run(
        Lifecycle.class,
        (code, cause) -> {
          if (!Thread.currentThread().equals(main)) {
            // In a native image Quarkus reports signals here. Exiting runs its shutdown hook, which
            // wakes the main thread and waits for it, just as a signal does on a JVM.
            System.exit(code);
          }
          exitCode.set(code);
          failure.set(cause);
        });
    Throwable cause = failure.get();
    if (cause instanceof Lifecycle.ApplicationFailure wrapped) {
      throw wrapped.failure();
    }
    if (cause != null) {
      System.err.println("toolgate: " + StartFailure.of(cause, options.admin()).getMessage());
      return CANNOT_START;
    }
    return exitCode.get();
  }

  private static void configure(Options options) {
    // System properties outrank QUARKUS_* variables, so that these cannot move the port.
    InetSocketAddress admin = options.admin();
    System.setProperty("quarkus.http.host-enabled", String.valueOf(admin != null));
    if (admin != null) {
      System.setProperty("quarkus.http.host", admin.getHostString());
      System.setProperty("quarkus.http.port", String.valueOf(admin.getPort()));
    }
    System.setProperty("quarkus.log.console.json.enabled", String.valueOf(options.jsonLogs()));
    // Netty's chunks are small here. Unless each loop keeps a few of the slices that large bodies
    // pass through, nearly every slice would make a chunk, and then destroy it.
    System.setProperty("io.netty.allocator.maxCachedBufferCapacity", String.valueOf(128 * 1024));
    System.setProperty("io.netty.allocator.normalCacheSize", "4");
    if (options.oneAgent()) {
      System.setProperty("quarkus.vertx.event-loops-pool-size", "1");
    }
  }
}
