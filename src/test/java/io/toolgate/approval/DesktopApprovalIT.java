package io.toolgate.approval;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.modelcontextprotocol.client.McpSyncClient;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Messages;
import io.toolgate.testing.Prerequisites;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.SdkClients;
import io.toolgate.testing.Toolgate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gateways on stdio, with no port open: a notification is raised, and the command line decides. */
class DesktopApprovalIT {
  @TempDir Path folder;

  private Launch.Result approvals(String... words) {
    return Toolgate.command("approvals")
        .with(List.of(words))
        .with(List.of("--data", folder.resolve("data").toString()))
        .run();
  }

  @Test
  void oneDataFolderServesTheApprovalsOfAllItsGateways() {
    Path notified = folder.resolve("notified");
    Folders.write(
        folder.resolve("policy.yaml"),
        "{version: '1', default: deny, tools: {refund: {action: require_approval}}}");
    Path notifier =
        Folders.write(
            folder.resolve("notify.sh"),
            "echo \"$1 [$TOOLGATE_ADMIN_TOKEN]\" >> '" + notified + "'; echo noise");
    try (RecordingServer server = RecordingServer.start()) {
      Path config =
          Folders.write(
              folder.resolve("toolgate.yaml"),
              """
              data: data
              approvals: {wait: 55s, notify_command: ["%s", "%s", "{message}"]}
              servers:
                shop: {url: "%3$s", policy: policy.yaml}
                bank: {url: "%3$s", policy: policy.yaml}
              """
                  .formatted(Prerequisites.program("sh"), notifier, server.url()));
      List<String> command = new ArrayList<>(Launch.program());
      command.addAll(List.of("run", "--stdio", "--config", config.toString(), "--server", "shop"));
      try (Toolgate bank =
              Toolgate.command("run", "--stdio", "--config", config, "--server", "bank")
                  .env("TOOLGATE_ADMIN_TOKEN", Toolgate.ADMIN_TOKEN)
                  .start();
          McpSyncClient shop = SdkClients.connect(SdkClients.stdio(command))) {
        String meta =
            "{\"%s\":\"%s\",\"%s\":{}}"
                .formatted(Messages.VERSION_KEY, Messages.MODERN, Messages.CAPABILITIES_KEY);
        bank.writeLine(
            Messages.request(
                1, "tools/call", "{\"name\":\"refund\",\"arguments\":{},\"_meta\":" + meta + "}"));
        CompletableFuture<String> result =
            CompletableFuture.supplyAsync(
                () -> SdkClients.text(SdkClients.call(shop, "refund", Map.of("amount", 600))));

        String notices =
            eventually()
                .until(
                    () -> Folders.read(notified),
                    text -> text.contains("on shop []") && text.contains("on bank []"));
        String shopId = idOf(notices, "shop");
        String bankId = idOf(notices, "bank");
        assertThat(approvals("list").out()).contains(shopId, bankId);
        assertThat(approvals("show", shopId).out()).contains("\"amount\": 600");
        assertThat(approvals("approve", shopId).exitCode()).isZero();
        assertThat(join(result)).isEqualTo("ran refund");
        assertThat(approvals("reject", bankId, "--reason", "not today").exitCode()).isZero();
        bank.awaitOutput("rejected this call: not today");
        assertThat(bank.stdout()).doesNotContain("noise");
        assertThat(server.calls()).hasSize(1);
      }
    }
  }

  private static String idOf(String notices, String server) {
    return notices
        .lines()
        .filter(line -> line.contains("on " + server))
        .findFirst()
        .orElseThrow()
        .split("[ :]")[1];
  }
}
