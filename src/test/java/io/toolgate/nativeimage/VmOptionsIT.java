package io.toolgate.nativeimage;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class VmOptionsIT {
  @Test
  void aSmallHeapIsEnoughForASmallPolicy() {
    assertThat(
            Toolgate.command("check", Path.of("examples/xert.yaml").toAbsolutePath())
                .maxHeap("9m")
                .run()
                .exitCode())
        .isZero();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aServersCommandKeepsArgumentsThatLookLikeOurOwnOptions(@TempDir Path folder)
      throws IOException {
    Path seen = folder.resolve("arguments");

    Toolgate.run(
        "scan",
        "--",
        "sh",
        "-c",
        "echo \"$@\" > \"$0\"",
        seen.toString(),
        "-Dkey=value",
        "-Xmx1m",
        "-XX:+UseZGC");

    assertThat(Files.readString(seen).strip()).isEqualTo("-Dkey=value -Xmx1m -XX:+UseZGC");
  }
}
