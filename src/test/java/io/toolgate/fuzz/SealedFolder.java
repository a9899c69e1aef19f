package io.toolgate.fuzz;

import io.toolgate.config.Configuration;
import io.toolgate.config.ConfigurationFiles;
import io.toolgate.document.InvalidFileException;
import io.toolgate.document.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A scratch folder that is a file system of its own, inside a zip file. Whatever path a
 * configuration in it names, absolute or with {@code ..}, stays inside.
 */
final class SealedFolder {
  private static final Map<String, String> ENVIRONMENT =
      Map.of("TOKEN", "a-token-of-more-than-thirty-two-characters", "EMPTY", "");
  private static final Map<String, String> FILES =
      Map.of(
          "policy.yaml", "{version: 1, default: deny, tools: {get_*: {rate_limit: 5/minute}}}",
          "broken.yaml", "tools: [",
          "policy.lock.json", "{\"version\": 1, \"tools\": {}}",
          "secret.txt", "a-secret-of-more-than-thirty-two-characters\n");

  private final Path file;

  SealedFolder() {
    try {
      Path parent = Files.createTempDirectory("toolgate-fuzz");
      Path zip = parent.resolve("folder.zip");
      FileSystem files = FileSystems.newFileSystem(zip, Map.of("create", "true"));
      parent.toFile().deleteOnExit();
      zip.toFile().deleteOnExit();
      for (var entry : FILES.entrySet()) {
        Files.writeString(files.getPath(entry.getKey()), entry.getValue());
      }
      file = files.getPath("/toolgate.yaml");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The environment has no {@code HOME}, since {@code ~/} would lead out. */
  Configuration load(byte[] configuration) {
    try {
      return ConfigurationFiles.check(Files.write(file, configuration), ENVIRONMENT);
    } catch (IllegalArgumentException e) {
      // For a name with a lone surrogate, a real file system throws InvalidPathException.
      if (e.getStackTrace()[0].getClassName().endsWith(".ZipCoder")) {
        throw new InvalidFileException(Position.whole(file.toString()), "not a path", "");
      }
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
