package io.toolgate.faults;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The long run behind {@code bench/soak}: the same faults and checks, and the replicas' size. */
@Command(name = "bench/soak", showDefaultValues = true)
public final class Soak implements Callable<Integer> {
  /** The audit logs are kept in memory, and must stay below the size at which files are deleted. */
  private static final int MOST_SECONDS = 3600;

  private static final int ROWS = 10;

  @Parameters(arity = "0..1", description = "The native binary, or the jar.")
  private String program = "target/toolgate";

  @Option(names = "--seed", description = "Chooses the faults' order and the agents' calls.")
  private long seed = 1;

  @Option(names = "--seconds", description = "How long to run, from 30 to " + MOST_SECONDS + ".")
  private int seconds = 600;

  @Option(names = "--redis", description = "Options for redis-server.")
  private String redis = FaultRun.DURABLE_REDIS;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  private final Footprint steady = new Footprint();
  private final Footprint restarted = new Footprint();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Soak()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (seconds < 30 || seconds > MOST_SECONDS) {
      throw new ParameterException(
          new CommandLine(this), "--seconds must be from 30 to " + MOST_SECONDS);
    }
    System.setProperty("toolgate.executable", program);
    System.out.printf("%s for %d s with seed %d; redis-server %s%n", program, seconds, seed, redis);
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    FaultRun run;
    try (Rig rig = new Rig(List.of(redis.split(" +")))) {
      long start = System.nanoTime();
      var sampling =
          sampler.scheduleAtFixedRate(() -> sample(rig, start), 0, 500, TimeUnit.MILLISECONDS);
      run = FaultRun.on(rig, seed, Duration.ofSeconds(seconds), System.out::println);
      sampling.cancel(false);
    } finally {
      sampler.shutdownNow();
    }
    printFootprints();
    System.out.println(run.report());
    // A restart hides a leak, so only the replica that ran throughout is judged.
    List<String> growth = steady.growth();
    System.out.println(
        growth.isEmpty()
            ? "ok      the steady replica's memory and descriptors are flat"
            : "FAILED  the steady replica: " + String.join("; ", growth));
    return run.passed() && growth.isEmpty() ? 0 : 1;
  }

  private void sample(Rig rig, long start) {
    long second = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    rig.steady.address().ifPresent(address -> steady.measure(second, address.pid()));
    rig.restarted.address().ifPresent(address -> restarted.measure(second, address.pid()));
  }

  private void printFootprints() {
    System.out.printf("%nMedians of anonymous resident memory and of open descriptors:");
    System.out.printf(
        "%n%8s %14s %12s %14s %12s%n",
        "up to, s", "steady, MiB", "descriptors", "restarted, MiB", "descriptors");
    for (int row = 0; row < ROWS; row++) {
      int from = seconds * row / ROWS;
      int to = seconds * (row + 1) / ROWS;
      System.out.printf("%8d %s %s%n", to, steady.columns(from, to), restarted.columns(from, to));
    }
    System.out.println();
  }
}
