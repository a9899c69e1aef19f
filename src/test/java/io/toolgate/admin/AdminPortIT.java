package io.toolgate.admin;

import static io.toolgate.admin.AdminFixture.request;
import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import io.restassured.response.Response;
import io.toolgate.crypto.Digests;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.Launch;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the admin and probe ports open, follow a reload, and close. */
class AdminPortIT {
  private final RecordingServer server = RecordingServer.start();
  @TempDir Path folder;
  private Path policy;

  @BeforeEach
  void writePolicy() {
    policy = Folders.write(folder.resolve("policy.yaml"), "{version: '1', default: allow}");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void theProbePortHasHealthAndMetricsAloneAndOutlastsTheLastCall() {
    var mayAnswer = new CountDownLatch(1);
    server.onTool(
        "slow",
        (request, reply) -> {
          mayAnswer.await();
          reply.text("done");
        });
    try (Toolgate gateway =
        Toolgate.serve(
            "--policy", policy, "--upstream", server.url(), "--probe-listen", "127.0.0.1:0")) {
      URI probe = URI.create(gateway.awaitOutput("probe port on (\\S+)"));
      Reply slow = gateway.agent().call("slow");
      server.await("tools/call");

      request(probe).get("/q/health/ready").then().statusCode(200).body("status", equalTo("UP"));
      request(probe).get("/q/metrics").then().body(containsString("toolgate_decisions_total"));
      for (String path : List.of("/", "/api/v1/approvals", "/console/app.js")) {
        request(probe, Toolgate.ADMIN_TOKEN).get(path).then().statusCode(404);
      }

      gateway.terminate();
      eventually().until(() -> request(probe).get("/q/health/ready").statusCode() == 503);
      request(probe).get("/q/health/live").then().statusCode(200);
      request(gateway.admin()).get("/q/health/ready").then().statusCode(503);
      mayAnswer.countDown();

      assertThat(slow.text()).isEqualTo("done");
      assertThat(gateway.awaitExit()).isEqualTo(143);
    }
  }

  @ParameterizedTest
  @CsvSource({"--admin-listen, --probe-listen", "--probe-listen, --admin-listen"})
  void aPortInUseIsOneLineAndExitCodeTwo(String takenFlag, String freeFlag) throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      String address = "127.0.0.1:" + taken.getLocalPort();

      Launch.Result result =
          Toolgate.run(
              "run",
              "--policy",
              policy,
              "--upstream",
              server.url(),
              "--listen",
              "127.0.0.1:0",
              freeFlag,
              "127.0.0.1:0",
              takenFlag,
              address);

      assertThat(result.exitCode()).isEqualTo(2);
      assertThat(result.out()).isEmpty();
      assertThat(result.err().lines())
          .singleElement()
          .asString()
          .contains("cannot listen on " + address, takenFlag);
    }
  }

  @Test
  void withoutATerminalNoTokenIsMadeAndLogsCanBeJson() {
    try (Toolgate gateway =
        Toolgate.command(
                "run", "--policy", policy, "--upstream", server.url(), "--log-format", "json")
            .env("TOOLGATE_ADMIN_TOKEN", "")
            .with(List.of("--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"))
            .start()) {
      gateway.awaitOutput("(nobody can log in).*\n");

      assertThat(gateway.stdout()).isEmpty();
      assertThat(gateway.stderr().lines()).allMatch(line -> Json.parse(line).has("message"));
      URI admin = URI.create(gateway.awaitOutput("admin port on ([^\"]+)"));
      request(admin, "").get("/api/v1/session").then().statusCode(401);
      request(admin).post("/api/v1/session").then().statusCode(401);
    }
  }

  @Test
  void revokingATokenEndsItsLogin() {
    String servers = "servers: {main: {url: '%s', policy: policy.yaml}}\n".formatted(server.url());
    String users =
        "admin: {users: {ada: {token_sha256: '%s', role: admin}}}"
            .formatted(Digests.sha256Hex("ada"));
    Path file = Folders.write(folder.resolve("toolgate.yaml"), servers + users);
    try (Toolgate gateway = Toolgate.serve("--config", file)) {
      Response login =
          request(gateway.admin())
              .contentType("application/json")
              .body("{\"token\":\"ada\"}")
              .post("/api/v1/session");
      login.then().statusCode(200);

      Folders.write(file, servers);

      eventually()
          .until(() -> request(gateway.admin(), "ada").get("/api/v1/session").statusCode() == 401);
      request(gateway.admin())
          .cookies(login.cookies())
          .header("Toolgate-CSRF", login.<String>path("csrfToken"))
          .get("/api/v1/session")
          .then()
          .statusCode(401);
    }
  }
}
