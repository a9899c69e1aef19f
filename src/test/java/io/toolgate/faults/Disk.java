package io.toolgate.faults;

import io.toolgate.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where a replica keeps its data folder, and the means to leave it without space. */
interface Disk extends AutoCloseable {
  /** A file system that really fills up, or where the system allows none, a file-size limit. */
  static Disk at(Path folder) throws IOException {
    Files.createDirectories(folder);
    return TmpfsDisk.mount(folder)
        .orElseGet(() -> new SizeLimit(folder, Prerequisites.program("prlimit")));
  }

  /** The folder, as a process that was started through {@link #launcher} names it. */
  Path folder();

  /** The same folder, as this process names it. */
  default Path fromOutside() {
    return folder();
  }

  default List<String> launcher() {
    return List.of();
  }

  /** How it fills, for the report. */
  String method();

  void fill(long pid) throws IOException;

  void free(long pid) throws IOException;

  @Override
  void close();

  /** The process's files cannot grow, and a new one takes only part of its first record. */
  record SizeLimit(Path folder, Path prlimit) implements Disk {
    @Override
    public String method() {
      return "prlimit, since no tmpfs could be mounted";
    }

    @Override
    public void fill(long pid) throws IOException {
      limit(pid, "100");
    }

    @Override
    public void free(long pid) throws IOException {
      limit(pid, "unlimited");
    }

    @Override
    public void close() {
      // The limit ends with the process.
    }

    private void limit(long pid, String bytes) throws IOException {
      Process process =
          new ProcessBuilder(prlimit.toString(), "--pid=" + pid, "--fsize=" + bytes + ":").start();
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException("prlimit failed: " + process.errorReader().readLine());
      }
    }
  }
}
