package io.toolgate.faults;

import io.toolgate.testing.Json;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One gateway and its disk, which outlives its processes. */
final class Replica implements AutoCloseable {
  /** Where a running process is found. Each start has new ports. */
  record Address(long pid, URI mcp, URI admin) {}

  final String name;
  final Disk disk;
  private final Path config;
  private @Nullable Toolgate process;
  private volatile @Nullable Address address;

  Replica(String name, Path config, Disk disk) {
    this.name = name;
    this.config = config;
    this.disk = disk;
  }

  void start() {
    if (process != null) {
      process.close();
    }
    process =
        Toolgate.command("run", "--config", config, "--data", data())
            .through(disk.launcher())
            .serve();
    address = new Address(process.pid(), process.mcp(), process.admin());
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
    try (Stream<Path> files = Files.list(disk.fromOutside().resolve("data/audit"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".jsonl")).toList()) {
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

  private Path data() {
    return disk.folder().resolve("data");
  }
}
