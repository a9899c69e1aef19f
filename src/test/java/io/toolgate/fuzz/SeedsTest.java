package io.toolgate.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toolgate.audit.AuditRecord;
import io.toolgate.mcp.MessageReader;
import io.toolgate.policy.read.Policies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the targets and their seeds working between runs of the fuzzer. */
class SeedsTest {
  static List<String> targets() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/java/io/toolgate/fuzz"))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith("Target.java"))
          .map(name -> name.replace("Target.java", "").toLowerCase(Locale.ROOT))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void aTargetPassesOnItsSeeds(String target) throws IOException {
    assertThat(JazzerEntry.seeds(target)).isNotEmpty();
    assertThatCode(() -> JazzerEntry.fuzzerInitialize(new String[] {target}))
        .doesNotThrowAnyException();
  }

  /** A seed that is refused would keep the fuzzer from all that lies behind the reader. */
  @Test
  void theSeedsOfFilesAndMessagesAreAccepted() throws Exception {
    for (Path seed : JazzerEntry.seeds("configuration")) {
      assertThat(new SealedFolder().load(Files.readAllBytes(seed)).servers()).isNotEmpty();
    }
    for (Path seed : JazzerEntry.seeds("policy")) {
      byte[] policy = Files.readString(seed).split("\n===\n")[0].getBytes(UTF_8);
      assertThat(Policies.parse(seed.toString(), policy).digest()).isNotEmpty();
    }
    for (Path seed : JazzerEntry.seeds("message")) {
      assertThat(MessageReader.read(Files.readAllBytes(seed)).id()).isNotNull();
    }
    for (Path seed : JazzerEntry.seeds("audit")) {
      assertThat(AuditRecord.parse(Files.readAllBytes(seed), seed)).isNotNull();
    }
  }

  @Test
  void aFuzzedConfigurationCannotReadOutsideItsFolder(@TempDir Path outside) throws IOException {
    Path policy = Files.writeString(outside.resolve("outside.yaml"), "{version: 1, default: deny}");
    for (String path : List.of(policy.toString(), "../../../.." + policy)) {
      byte[] configuration =
          "servers: {a: {command: [a], policy: '%s'}}".formatted(path).getBytes(UTF_8);
      assertThatThrownBy(() -> new SealedFolder().load(configuration))
          .hasMessageContaining("no such file");
    }
  }
}
