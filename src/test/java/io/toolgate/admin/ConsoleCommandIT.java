package io.toolgate.admin;

import static io.toolgate.admin.AdminFixture.ADMIN;
import static io.toolgate.admin.AdminFixture.request;
import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;

import io.toolgate.testing.Async;
import io.toolgate.testing.Cli;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Prerequisites;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code toolgate console}: the admin port on a data folder alone. */
class ConsoleCommandIT {
  @TempDir Path folder;

  @Test
  void itDecidesAndBlocksForAGatewayThatSharesItsDataFolder() {
    Path policy =
        Folders.write(
            folder.resolve("policy.yaml"),
            "{version: '1', default: allow, tools: {pay: {action: require_approval, approvers: [finance]}}}");
    Path data = folder.resolve("data");
    try (RecordingServer server = RecordingServer.start();
        Toolgate gateway =
            Toolgate.serve("--policy", policy, "--upstream", server.url(), "--data", data);
        Toolgate console =
            Toolgate.command("console", "--data", data, "--admin-listen", "127.0.0.1:0")
                .env("TOOLGATE_ADMIN_TOKEN", ADMIN)
                .start()) {
      URI port = console.admin();
      Reply reply = gateway.agent().call("pay");

      request(port, ADMIN)
          .post("/api/v1/approvals/{id}/approve", AdminFixture.awaitPending(port, "pay"))
          .then()
          .statusCode(200);

      assertThat(reply.text()).isEqualTo("ran pay");
      request(port, ADMIN)
          .get("/api/v1/audit?outcome=allowed")
          .then()
          .body("items.tool", hasItem("pay"));
      request(port, ADMIN).get("/api/v1/session").then().body("gateway", equalTo(false));
      request(port, ADMIN)
          .get("/api/v1/identities")
          .then()
          .statusCode(404)
          .body("error", containsString("data folder"));
      request(port).get("/api/v1/approvals").then().statusCode(401);

      request(port, ADMIN)
          .body("{\"identity\":\"anonymous\"}")
          .post("/api/v1/blocks")
          .then()
          .statusCode(200);
      eventually().until(() -> gateway.agent().call("read").outcome().equals("denied"));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX) // Other systems' script(1) has other options.
  void onATerminalItShowsATokenThatItStoresNowhere() throws IOException {
    Path screen = folder.resolve("screen");
    Path data = folder.resolve("data");
    String command =
        Launch.program().stream()
            .map(word -> "'" + word + "'")
            .collect(
                Collectors.joining(
                    " ", "exec ", " console --admin-listen 127.0.0.1:0 --data '" + data + "'"));
    var terminal =
        new ProcessBuilder(Prerequisites.program("script").toString(), "-qfc", command, "/dev/null")
            .redirectOutput(screen.toFile());
    terminal.environment().keySet().removeIf(name -> name.startsWith("TOOLGATE_"));
    Process script = terminal.start();
    try {
      Pattern offer = Pattern.compile("Console: +(\\S+)\\s+Admin token: +(\\S+)\\s");
      Matcher shown = eventually().until(() -> offer.matcher(Folders.read(screen)), Matcher::find);

      request(URI.create(shown.group(1)), shown.group(2))
          .get("/api/v1/session")
          .then()
          .body("role", equalTo("admin"));
      try (var files = Files.walk(data)) {
        assertThat(files.filter(Files::isRegularFile).map(Folders::read))
            .isNotEmpty()
            .noneMatch(content -> content.contains(shown.group(2)));
      }
    } finally {
      script.descendants().forEach(ProcessHandle::destroyForcibly);
      Async.join(script.onExit());
    }
  }

  @Test
  void withNoWayToLogInItDoesNotStart() {
    Launch.Result result = Toolgate.run("console", "--admin-listen", "127.0.0.1:0");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("TOOLGATE_ADMIN_TOKEN");
  }

  @Test
  void aBadAddressIsAUsageError() {
    Cli result = Cli.run("console", "--admin-listen", "nowhere:http");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("HOST:PORT");
  }
}
