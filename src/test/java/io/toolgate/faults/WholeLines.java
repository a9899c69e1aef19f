package io.toolgate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Streams a file's lines, without the unfinished last one that {@code kill -9} can leave. */
final class WholeLines {
  private WholeLines() {}

  static void read(Path file, Consumer<String> action) {
    try (InputStream in = Files.newInputStream(file)) {
      var line = new ByteArrayOutputStream();
      byte[] block = new byte[1 << 16];
      for (int length = in.read(block); length >= 0; length = in.read(block)) {
        int from = 0;
        for (int i = 0; i < length; i++) {
          if (block[i] == '\n') {
            line.write(block, from, i - from);
            action.accept(line.toString(UTF_8));
            line.reset();
            from = i + 1;
          }
        }
        line.write(block, from, length - from);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
