package io.toolgate.cli.risk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import io.toolgate.cli.support.CliException;
import io.toolgate.text.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.UUID;

/** Writes policies and lock files, which a running gateway may read at any moment. */
final class ReviewedFiles {
  private ReviewedFiles() {}

  /** Replaces the file in one step. A link is followed, and permissions are kept. */
  static void write(Path file, String text) {
    try {
      boolean exists = Files.exists(file);
      Path target = exists ? file.toRealPath() : file.toAbsolutePath();
      Files.createDirectories(Objects.requireNonNullElse(target.getParent(), target));
      Path draft = target.resolveSibling(".toolgate-" + UUID.randomUUID() + ".tmp");
      try {
        Files.writeString(draft, text, CREATE_NEW, SYNC);
        if (exists && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        Files.move(draft, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new CliException("cannot write " + file + ": " + Failures.describe(e));
    }
  }
}
