package io.toolgate.interop;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.SdkClients.call;
import static io.toolgate.testing.SdkClients.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.toolgate.testing.SdkClients;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Java SDK's client against the reference servers. */
class JavaClientIT {
  @AutoClose private static RealServers servers;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    servers = new RealServers(folder);
  }

  private static McpClient.SyncSpec client(String front, String server) {
    return front.equals("http")
        ? SdkClients.http(servers.gateway.mcp(server), Map.of())
        : SdkClients.stdio(servers.deployment.stdioCommand(server));
  }

  @ParameterizedTest
  @CsvSource({"http, http", "http, stdio", "http, sse", "stdio, stdio"})
  void usesServerEverything(String front, String server) {
    AtomicInteger progress = new AtomicInteger();
    try (McpSyncClient client =
        SdkClients.connect(
            client(front, server).progressConsumer(step -> progress.incrementAndGet()))) {
      assertThat(client.listTools().tools())
          .map(Tool::name)
          .contains("echo")
          .doesNotContain("get-env");
      assertThat(text(call(client, "echo", Map.of("message", "hi")))).isEqualTo("Echo: hi");
      assertThat(text(call(client, "get-sum", Map.of("a", 1, "b", 2))))
          .contains("Count for yourself.");
      assertThat(client.readResource(client.listResources().resources().get(0)).contents())
          .isNotEmpty();
      assertThat(client.listPrompts().prompts()).isNotEmpty();

      client.callTool(
          CallToolRequest.builder("trigger-long-running-operation")
              .arguments(Map.of("duration", 0.3, "steps", 3))
              .progressToken("p")
              .build());

      eventually().until(() -> progress.get() == 3);
    }
  }

  @Test
  void isConfinedToOneFolderOfServerFilesystem() {
    Path outside = servers.files.resolve("new.txt");
    try (McpSyncClient client = SdkClients.connect(client("http", "files"))) {
      assertThat(
              text(call(client, "read_text_file", Map.of("path", servers.allowed + "/notes.txt"))))
          .isEqualTo("plan");
      assertThat(
              text(
                  call(
                      client,
                      "read_text_file",
                      Map.of("path", servers.allowed + "-private/key.txt"))))
          .startsWith("Policy violation");
      assertThat(
              call(client, "write_file", Map.of("path", outside.toString(), "content", "x"))
                  .isError())
          .isTrue();
    }
    assertThat(outside).doesNotExist();
  }
}
