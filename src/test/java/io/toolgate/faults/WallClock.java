package io.toolgate.faults;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.toolgate.testing.Folders;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Toolgate;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** The time of day of one replica, set through libfaketime. The machine's own is left alone. */
final class WallClock {
  private static final Optional<Path> LIBRARY = findLibrary();

  private final Path file;
  private long pid;

  WallClock(Path file) throws IOException {
    this.file = file;
    set(Duration.ZERO);
  }

  static boolean canBeSet() {
    return LIBRARY.isPresent();
  }

  /** Starts a gateway on this clock, if the library is there. */
  Toolgate serve(Launch launch) {
    if (LIBRARY.isEmpty()) {
      return launch.serve();
    }
    cleanUp();
    Toolgate gateway =
        launch
            .env("LD_PRELOAD", LIBRARY.get().toString())
            .env("FAKETIME_TIMESTAMP_FILE", file.toString())
            // The file is read again each second.
            .env("FAKETIME_CACHE_DURATION", "0")
            // As in a real step, timers run on, and files keep their times and so come to look old.
            .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
            .env("NO_FAKE_STAT", "1")
            // With that fix, a JVM's timed waits return at once, and it spins.
            .env("FAKETIME_FORCE_MONOTONIC_FIX", "0")
            .serve();
    pid = gateway.pid();
    return gateway;
  }

  /** Puts it this far from the machine's clock, within about a second. */
  void set(Duration offset) throws IOException {
    Path next = file.resolveSibling(file.getFileName() + ".new");
    Files.move(Folders.write(next, "%+d\n".formatted(offset.toSeconds())), file, ATOMIC_MOVE);
  }

  /** For after the gateway's end. The library removes these at exit, which a kill skips. */
  void cleanUp() {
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
