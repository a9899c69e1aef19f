package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;

import io.toolgate.testing.Json;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs the {@link UpstreamProgram}, and reads its record: one file for each of its lives. */
final class Upstream implements AutoCloseable {
  static final String NAME = "shop";

  /** A call that the upstream read whole, at these epoch milliseconds. */
  record Arrival(long at, Probe probe) {}

  private final Path folder;
  private final List<Path> records = new ArrayList<>();
  private int port;
  private Process process;

  Upstream(Path folder) {
    this.folder = folder;
    start();
  }

  String url() {
    return "http://127.0.0.1:" + port + "/mcp";
  }

  /** Starts it on the port that it had, waiting if that is briefly taken. */
  void start() {
    Path record = folder.resolve("upstream-" + records.size() + ".record");
    records.add(record);
    eventually().atMost(Tally.PATIENCE).until(() -> launch(record));
  }

  /** {@code kill -9}; gives the exit code. */
  int kill() {
    return process.destroyForcibly().onExit().join().exitValue();
  }

  void forEachArrival(Consumer<Arrival> action) {
    for (Path record : records) {
      WholeLines.read(
          record,
          line -> {
            String[] parts = line.split(" ", 2);
            action.accept(
                new Arrival(
                    Long.parseLong(parts[0]), Probe.of(Json.parse(parts[1]).path("params"))));
          });
    }
  }

  @Override
  public void close() {
    kill();
  }

  private boolean launch(Path record) throws IOException, URISyntaxException {
    Class<?> program = UpstreamProgram.class;
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx32m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                Path.of(program.getProtectionDomain().getCodeSource().getLocation().toURI())
                    .toString(),
                program.getName(),
                Integer.toString(port),
                record.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String listening = process.inputReader().readLine();
    if (listening != null) {
      port = Integer.parseInt(listening);
    }
    return listening != null;
  }
}
