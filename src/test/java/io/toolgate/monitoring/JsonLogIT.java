package io.toolgate.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Toolgate;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonLogIT {
  @Test
  void everyLineFromStartToExitIsOneObject(@TempDir Path folder) {
    // Without `default`, loading warns before anything listens.
    Path policy = Folders.write(folder.resolve("policy.yaml"), "version: '1'\ntools: {read: {}}\n");
    try (var server = RecordingServer.start().tools("read");
        var gateway =
            Toolgate.command(
                    "run",
                    "--policy",
                    policy,
                    "--upstream",
                    server.url(),
                    "--log-format=json",
                    "--audit-stdout",
                    "--listen=127.0.0.1:0",
                    "--admin-listen=127.0.0.1:0")
                .start()) {
      assertThat(gateway.agent().call("read").outcome()).isEqualTo("allowed");
      Folders.write(policy, "version: '1'\ndefault: alow\n");
      gateway.awaitOutput("alow");
      gateway.terminate();
      gateway.awaitExit();

      assertThat(gateway.stderr().lines())
          .allMatch(line -> line.startsWith("{"))
          .map(Json::parse)
          .allMatch(line -> line.has("timestamp") && line.has("level") && line.has("loggerName"))
          .map(line -> line.path("message").asText())
          .anyMatch(message -> message.contains("default") && !message.contains("alow"))
          .anyMatch(message -> message.startsWith("toolgate is listening on"))
          .anyMatch(message -> message.contains("alow"))
          .anyMatch(message -> message.startsWith("audit head"));
      assertThat(gateway.stdout().lines().map(Json::parse).toList())
          .isNotEmpty()
          .isEqualTo(gateway.audit());
    }
  }
}
