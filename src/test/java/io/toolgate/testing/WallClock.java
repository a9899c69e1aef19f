package io.toolgate.testing;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Map.entry;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The time of day of one process, set through libfaketime. The machine's own is left alone. */
public final class WallClock {
  private static final Optional<Path> LIBRARY = findLibrary();

  private final Path file;
  private long pid;

  public WallClock(Path file) throws IOException {
    this.file = file;
    set(Duration.ZERO);
  }

  public static boolean canBeSet() {
    return LIBRARY.isPresent();
  }

  /** Starts a gateway on this clock, if the library is there. */
  public Toolgate serve(Launch launch) {
    if (LIBRARY.isEmpty()) {
      return launch.serve();
    }
    cleanUp();
    environment(LIBRARY.get().toString()).forEach(launch::env);
    Toolgate gateway = launch.serve();
    pid = gateway.pid();
    return gateway;
  }

  /** Starts a Redis on this clock. */
  public RedisServer serveRedis() {
    // Redis's own allocator reads the clock before the library is ready, so the system's replaces
    // it.
    RedisServer redis = RedisServer.start(environment(LIBRARY.orElseThrow() + " libc.so.6"));
    pid = redis.pid();
    return redis;
  }

  private Map<String, String> environment(String preload) {
    return Map.ofEntries(
        entry("LD_PRELOAD", preload),
        entry("FAKETIME_TIMESTAMP_FILE", file.toString()),
        // The file is read again each second.
        entry("FAKETIME_CACHE_DURATION", "0"),
        // As in a real step, timers run on, and files keep their times and so come to look old.
        entry("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
        entry("NO_FAKE_STAT", "1"),
        // With that fix, a JVM's timed waits return at once, and it spins.
        entry("FAKETIME_FORCE_MONOTONIC_FIX", "0"));
  }

  /** Puts it this far from the machine's clock, within about a second. */
  public void set(Duration offset) throws IOException {
    Path next = file.resolveSibling(file.getFileName() + ".new");
    Files.move(Folders.write(next, "%+d\n".formatted(offset.toSeconds())), file, ATOMIC_MOVE);
  }

  /** For after the process's end. The library removes these at exit, which a kill skips. */
  public void cleanUp() {
    Folders.delete(Path.of("/dev/shm/faketime_shm_" + pid));
    Folders.delete(Path.of("/dev/shm/sem.faketime_sem_" + pid));
  }

  /** Debian keeps it in the folder of an architecture, others directly under a {@code lib}. */
  private static Optional<Path> findLibrary() {
    File[] architectures = new File("/usr/lib").listFiles((in, name) -> name.contains("-linux-"));
    return Stream.concat(
            Stream.ofNullable(architectures).flatMap(Stream::of).map(File::toString),
            Stream.of("/usr/lib", "/usr/lib64", "/usr/local/lib"))
        .map(folder -> Path.of(folder, "faketime", "libfaketimeMT.so.1"))
        .filter(Files::exists)
        .findFirst();
  }
}
