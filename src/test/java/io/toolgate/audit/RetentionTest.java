package io.toolgate.audit;

import static io.toolgate.audit.Logs.allowed;
import static io.toolgate.audit.Logs.files;
import static io.toolgate.audit.Logs.records;
import static io.toolgate.audit.Logs.verify;
import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
  @TempDir Path data;
  private final Logs.Time time = new Logs.Time();

  @Test
  void theOldestFilesGoWhenTheLogIsTooLargeAndItStillVerifies() {
    Logs.write(Logs.settings(data, null, 2000, 6000), nCopies(100, allowed("a")));

    assertThat(files(data).stream().mapToLong(file -> file.toFile().length()).sum())
        .isBetween(3000L, 9000L);
    assertThat(verify(data).intact()).isTrue();
    assertThat(verify(data).notices()).singleElement().asString().contains("retention deleted");
  }

  @Test
  void deletingOneMoreFileThanRetentionDidIsFound() throws IOException {
    Logs.write(Logs.settings(data, null, 2000, 6000), nCopies(100, allowed("a")));
    Files.delete(files(data).get(0));

    assertThat(verify(data).chains().get(0).damage().message()).contains("no retention record");
  }

  @Test
  void filesAreRotatedAndDeletedByAgeEvenWhenIdle() {
    try (AuditLog log = Logs.open(AuditSettings.defaults(data), time)) {
      join(log.append(allowed("old")));
      Path first = files(data).get(0);

      time.pass(Duration.ofHours(25));
      eventually().until(() -> files(data).size() == 2);
      time.pass(Duration.ofDays(91));
      eventually().until(() -> Files.notExists(first));
    }

    assertThat(records(data, "decision")).isEmpty();
    assertThat(verify(data).intact()).isTrue();
  }

  @Test
  void anAbandonedChainExpiresButARunningOneIsLeftToItsWriter() {
    try (AuditLog sweeper = Logs.open(AuditSettings.defaults(data), time);
        AuditLog running = Logs.open(data)) {
      Logs.write(data, allowed("abandoned"));
      join(running.append(allowed("running")));

      time.pass(Duration.ofDays(91));
      join(sweeper.append(new AdminEvent("root", "look", null, null)));
      join(sweeper.append(new AdminEvent("root", "look", null, null)));
    }

    assertThat(records(data, "decision"))
        .extracting(record -> record.path("tool").asText())
        .containsExactly("running");
    assertThat(verify(data).intact()).isTrue();
  }
}
