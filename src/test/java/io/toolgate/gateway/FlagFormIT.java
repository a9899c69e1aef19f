package io.toolgate.gateway;

import static io.toolgate.testing.Json.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.toolgate.testing.Certificates;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Messages;
import io.toolgate.testing.Prerequisites;
import io.toolgate.testing.Received;
import io.toolgate.testing.RecordingProgram;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.SdkClients;
import io.toolgate.testing.Toolgate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first thing a user tries: one policy, one server, and an unmodified client at /mcp. */
class FlagFormIT {
  private static final String ONE_TOOL =
      quoted("{'version':'1','default':'deny','tools':{'download_workout':{}}}");

  @TempDir Path folder;

  @Test
  void ofThe126GarminToolsOneIsListedAndOneIsReached() {
    String garmin = Folders.read(Prerequisites.shared("tools/garmin.json"));
    List<String> names = new ArrayList<>();
    Json.parse(garmin).get("tools").forEach(tool -> names.add(tool.get("name").asText()));

    try (var server = RecordingServer.start().toolList(garmin).sessions().sse();
        var gateway = Toolgate.serve("--policy", policy(), "--upstream", server.url());
        var client = SdkClients.connect(gateway.mcp())) {
      assertThat(client.listTools().tools())
          .map(McpSchema.Tool::name)
          .containsExactly("download_workout");
      assertThat(names)
          .hasSize(126)
          .filteredOn(
              name -> Boolean.TRUE.equals(SdkClients.call(client, name, Map.of()).isError()))
          .hasSize(125);
      assertThat(client.listResources().resources()).isEmpty();
      assertThat(client.listPrompts().prompts()).isEmpty();
      assertThatThrownBy(
              () ->
                  client.readResource(
                      McpSchema.ReadResourceRequest.builder("workouts://today").build()))
          .isInstanceOf(McpError.class);
      assertThatThrownBy(
              () -> client.getPrompt(McpSchema.GetPromptRequest.builder("weekly_plan").build()))
          .isInstanceOf(McpError.class);

      assertThat(server.calledTools()).containsExactly("download_workout");
      assertThat(server.received())
          .map(Received::method)
          .doesNotContain("resources/read", "prompts/get");
    }
  }

  @Test
  void frontsAnHttpsServerWithItsCredentialAndStopsCleanly() {
    try (var server = RecordingServer.startTls().tools("download_workout", "delete_workout");
        var gateway =
            Toolgate.command("run", "--policy", policy(), "--upstream", server.url())
                .with(List.of("--upstream-ca", Certificates.loopback().ca().toString()))
                .with(List.of("--header", "Authorization: Bearer s3cret-upstream-key"))
                .serve()) {
      try (var client = SdkClients.connect(gateway.mcp())) {
        assertThat(SdkClients.text(SdkClients.call(client, "download_workout", Map.of())))
            .isEqualTo("ran download_workout");
      }
      assertThat(server.await("tools/call").header("Authorization"))
          .isEqualTo("Bearer s3cret-upstream-key");
      assertThat(gateway.agent().header("Origin", "https://evil.example").listTools().status())
          .isEqualTo(403);
      assertThat(gateway.agent().header("Host", "evil.example").listTools().status())
          .isEqualTo(403);
      assertThat(gateway.metrics() + gateway.audit()).doesNotContain("s3cret");

      gateway.terminate();

      assertThat(gateway.awaitExit()).isIn(0, 143);
      assertThat(gateway.stdout()).isEmpty();
      assertThat(gateway.stderr()).doesNotContain("s3cret", "\tat ");
    }
  }

  @Test
  void frontsAStdioServerAndWritesItOneLinePerMessage() {
    Path record = folder.resolve("record");
    try (var gateway =
            Toolgate.command("run", "--policy", policy(), "--")
                .with(RecordingProgram.command(record, "download_workout", "delete_workout"))
                .serve();
        var client = SdkClients.connect(gateway.mcp())) {
      assertThat(client.listTools().tools())
          .map(McpSchema.Tool::name)
          .containsExactly("download_workout");
      assertThat(SdkClients.call(client, "delete_workout", Map.of()).isError()).isTrue();

      // Read line by line, the middle of this message would be a call of its own.
      String smuggling = "{\"a\":\n" + Messages.call(2, "delete_workout", "{}") + "\r\n}";
      assertThat(gateway.agent().initialize().call("download_workout", smuggling).text())
          .isEqualTo("ran download_workout");
      assertThat(RecordingProgram.calledTools(record)).containsExactly("download_workout");
    }
  }

  @Test
  void aBadPolicyStartsNothingAndSaysWhere() {
    Path policy =
        Folders.write(folder.resolve("bad.yaml"), "version: \"1\"\ntools:\n  a: {action: alow}\n");
    try (var server = RecordingServer.start()) {
      Launch.Result result = Toolgate.run("run", "--policy", policy, "--upstream", server.url());

      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.err()).contains("bad.yaml:3:15:", "allow").doesNotContain("\tat ");
    }
  }

  @Test
  void aPortThatIsTakenIsOneClearError() {
    try (var server = RecordingServer.start()) {
      String taken = server.url().getAuthority();
      Launch.Result result =
          Toolgate.command("run", "--policy", policy(), "--upstream", server.url())
              .with(List.of("--listen", taken, "--admin-listen", "127.0.0.1:0"))
              .run();

      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.err()).contains(taken).doesNotContain("\tat ");
    }
  }

  private Path policy() {
    return Folders.write(folder.resolve("policy.json"), ONE_TOOL);
  }
}
