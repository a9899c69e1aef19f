package io.toolgate.store.backend;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Folders and small files that only their owner can read, and that never appear half written. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Makes the folder and its missing parents. One that exists keeps its permissions. */
  public static Path createFolder(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return folder;
    }
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Files.createDirectories(folder);
    }
    return Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Writes the file in one step, replacing any that is there. */
  public static void replace(Path file, byte[] content) throws IOException {
    Path draft =
        Files.createTempFile(
            createFolder(requireNonNull(file.toAbsolutePath().getParent())), ".draft", "");
    try {
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        ByteBuffer rest = ByteBuffer.wrap(content);
        while (rest.hasRemaining()) {
          channel.write(rest);
        }
        channel.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Writes the file unless it exists. Among racing processes, exactly one writes it. */
  public static synchronized void createOnce(Path file, byte[] content) throws IOException {
    if (Files.exists(file)) {
      return;
    }
    Path lock = createFolder(requireNonNull(file.toAbsolutePath().getParent())).resolve(".lock");
    try (FileChannel channel =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      channel.lock(); // Released with the channel.
      if (!Files.exists(file)) {
        replace(file, content);
      }
    }
  }
}
