package io.toolgate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A tmpfs in an unprivileged mount namespace. A shell holds the namespace and ends with this
 * process, so no mount is ever left behind. The replica runs inside it.
 */
final class TmpfsDisk implements Disk {
  private static final long ROOMY = 4L << 30;
  private static final long SLACK = 4L << 20;

  /** Mounts on {@code $1}, then resizes to each size that it reads. */
  private static final String HOLDER =
      """
      mount -t tmpfs tmpfs "$1" || exit
      while read -r size; do mount -t tmpfs -o "remount,size=$size" tmpfs "$1" || exit; echo done; done
      """;

  private final Process holder;
  private final Path folder;
  private final Path root;

  private TmpfsDisk(Process holder, Path folder) {
    this.holder = holder;
    this.folder = folder;
    this.root = Path.of("/proc/" + holder.pid() + "/root" + folder);
  }

  /** Empty if the system has no {@code unshare}, or refuses. */
  static Optional<Disk> mount(Path folder) {
    TmpfsDisk disk;
    try {
      Path real = folder.toRealPath();
      Process holder =
          new ProcessBuilder("unshare", "-Urm", "sh", "-c", HOLDER, "sh", real.toString())
              .redirectErrorStream(true)
              .start();
      disk = new TmpfsDisk(holder, real);
    } catch (IOException missing) {
      return Optional.empty();
    }
    try {
      disk.resize(ROOMY);
      if (disk.canBeEntered()) {
        return Optional.of(disk);
      }
    } catch (IOException refused) {
      // The report names the method that was used instead.
    }
    disk.close();
    return Optional.empty();
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public Path fromOutside() {
    return root;
  }

  @Override
  public List<String> launcher() {
    return List.of("nsenter", "-t", "" + holder.pid(), "-U", "-m", "--preserve-credentials");
  }

  @Override
  public String method() {
    return "a full tmpfs";
  }

  /** Shrinks it first, so that filling takes little memory however long the log has become. */
  @Override
  public void fill(long pid) throws IOException {
    resize(root.toFile().getTotalSpace() - root.toFile().getFreeSpace() + SLACK);
    try (OutputStream filler = Files.newOutputStream(root.resolve("filler"))) {
      for (long written = 0; written < 2 * SLACK; written += 4096) {
        try {
          filler.write(new byte[4096]);
        } catch (IOException full) {
          return;
        }
      }
    }
    throw new IOException(root + " did not fill up");
  }

  @Override
  public void free(long pid) throws IOException {
    resize(ROOMY);
    Files.delete(root.resolve("filler"));
  }

  @Override
  public void close() {
    holder.destroyForcibly().onExit().join();
  }

  private boolean canBeEntered() throws IOException {
    List<String> command = new ArrayList<>(launcher());
    command.add("true");
    return Files.isWritable(root)
        && new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
  }

  private void resize(long bytes) throws IOException {
    holder.getOutputStream().write((bytes + "\n").getBytes(UTF_8));
    holder.getOutputStream().flush();
    String answer = holder.inputReader().readLine();
    if (!"done".equals(answer)) {
      throw new IOException("cannot resize the tmpfs: " + answer);
    }
  }
}
