package io.toolgate.faults;

import io.toolgate.testing.Json;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One gateway and its disk, which outlives its processes. */
final class Replica implements AutoCloseable {
  /** Where a running process is found. Each start has new ports. */
  record Address(long pid, URI mcp, URI admin) {}

  private static final Comparator<Path> BY_AGE =
      Comparator.comparingLong((Path file) -> file.toFile().lastModified())
          .thenComparing(Comparator.naturalOrder());

  final String name;
  final Disk disk;
  private final Path config;
  private final Function<Launch, Toolgate> serve;
  private @Nullable Toolgate process;
  private volatile @Nullable Address address;

  Replica(String name, Path config, Disk disk, Function<Launch, Toolgate> serve) {
    this.name = name;
    this.config = config;
    this.disk = disk;
    this.serve = serve;
  }

  void start() {
    if (process != null) {
      process.close();
    }
    Launch launch = Toolgate.command("run", "--config", config, "--data", data());
    process = serve.apply(launch.through(disk.launcher()));
    address = new Address(process.pid(), process.mcp(Upstream.NAME), process.admin());
  }

  /** {@code kill -9}; gives the exit code. */
  int kill() {
    // First, so that no new call goes to a port that is free for anyone.
    address = null;
    process.kill();
    return process.awaitExit();
  }

  /** Empty while it is down. */
  Optional<Address> address() {
    return Optional.ofNullable(address);
  }

  /** Fails with the end of its log if it has ended without being killed here. */
  void requireAlive() {
    if (address != null && !process.isAlive()) {
      String log = process.stderr();
      throw new IllegalStateException(
          "%s ended by itself with exit code %d:%n%s"
              .formatted(
                  name, process.awaitExit(), log.substring(Math.max(0, log.length() - 4000))));
    }
  }

  Toolgate process() {
    return process;
  }

  /** Adds the numbers of the calls that its audit log has as allowed. */
  void collectAudited(BitSet numbers) throws IOException {
    for (Path file : auditFiles()) {
      WholeLines.read(
          file,
          line -> {
            var record = Json.parse(line);
            if (record.path("outcome").asText().equals("allowed")) {
              numbers.set(record.at("/arguments/number").asInt());
            }
          });
    }
  }

  /** A place in its audit log, from which on to read. The whole log can outgrow the heap. */
  int recently() throws IOException {
    return Math.max(0, auditFiles().size() - 2);
  }

  List<String> recordsSince(int place) throws IOException {
    List<Path> files = auditFiles();
    List<String> lines = new ArrayList<>();
    for (Path file : files.subList(place, files.size())) {
      WholeLines.read(file, lines::add);
    }
    return lines;
  }

  Launch.Result verifyAudit() {
    return Toolgate.command("audit", "verify", "--data", data()).through(disk.launcher()).run();
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
    disk.close();
  }

  /** Oldest first. */
  private List<Path> auditFiles() throws IOException {
    try (Stream<Path> files = Files.list(disk.fromOutside().resolve("data/audit"))) {
      return files.filter(path -> path.toString().endsWith(".jsonl")).sorted(BY_AGE).toList();
    }
  }

  private Path data() {
    return disk.folder().resolve("data");
  }
}
