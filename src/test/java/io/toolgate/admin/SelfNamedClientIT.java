package io.toolgate.admin;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasSize;

import io.restassured.specification.RequestSpecification;
import io.toolgate.testing.Cli;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Toolgate;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client that gives its name with {@code --client}, which the configuration does not have. */
class SelfNamedClientIT {
  @TempDir Path folder;
  private final RecordingServer shop = RecordingServer.start().tools("export", "refund");
  private Path config;
  private Toolgate client;
  private int lastId;

  @BeforeEach
  void beRefused() {
    Folders.write(folder.resolve("policy.yaml"), "version: \"1\"\ndefault: deny\n");
    config =
        Folders.write(
            folder.resolve("toolgate.yaml"),
            "data: data\nservers: {shop: {url: '%s', policy: policy.yaml}}\n"
                .formatted(shop.url()));
    client = Toolgate.command("run", "--stdio", "--config", config, "--client", "editor").start();
    client.writeLine(
        Messages.request(0, "initialize", Messages.initializeParams(Messages.LEGACY, "{}")));
    client.awaitOutput("serverInfo");
    assertThat(call("export")).contains("denied");
    assertThat(shop.calls()).isEmpty();
    eventually()
        .until(() -> Cli.run("audit", "query", "--config", config).out().contains("export"));
  }

  @AfterEach
  void stop() {
    client.close();
    shop.close();
  }

  @Test
  void theCommandsTakeItsNameButMakeNoExceptionForASlip() {
    assertThat(command("explain export --identity editor").out()).contains("/default");
    Cli access = command("access --identity editor");
    assertThat(access.out() + access.err()).contains("editor has the access that any caller has");
    assertThat(command("explain export --identity corp:ada").err()).contains("no identity");

    Cli slip = command("allow shop refund --identity editro --for 1h");
    assertThat(slip.exitCode()).isEqualTo(2);
    assertThat(slip.err()).contains("no client of that name", "did you mean `editor`");

    assertThat(command("allow --last --yes --for 1h").out()).contains("editor calling export");
    assertThat(command("allow shop refund --identity editor --for 1h").exitCode()).isZero();
    assertThat(command("allow --list").out()).contains("in force").doesNotContain("no grant");
    eventually().until(() -> call("export").contains("ran export"));
    eventually().until(() -> call("refund").contains("ran refund"));
  }

  @Test
  void soDoesTheApiOfAnotherGateway() {
    try (var other = Toolgate.serve("--config", config, "--data", folder.resolve("data"))) {
      admin(other)
          .body(Map.of("server", "shop", "tool", "export", "identity", "editro", "duration", "1h"))
          .post("/api/v1/exceptions")
          .then()
          .statusCode(400)
          .body("error", containsString("did you mean `editor`"));
      admin(other)
          .body(Map.of("server", "shop", "tool", "export", "identity", "editor", "duration", "1h"))
          .post("/api/v1/exceptions")
          .then()
          .body("effect", equalTo("in_force"));
      admin(other)
          .body(Map.of("server", "shop", "tool", "export", "identity", "editor"))
          .post("/api/v1/explain")
          .then()
          .body("exceptions", hasSize(1));

      eventually().until(() -> call("export").contains("ran export"));
      assertThat(other.agent("shop").call("export").outcome()).isEqualTo("denied");

      command("block editor");
      command("block editro");
      admin(other).get("/api/v1/blocks").then().body("items.matchesNobody", contains(false, true));
    }
  }

  private String call(String tool) {
    client.writeLine(Messages.call(++lastId, tool, "{}"));
    return client.awaitOutput("(\"id\":" + lastId + ",.*\\n)");
  }

  private Cli command(String words) {
    return Cli.run(
        Stream.concat(Stream.of(words.split(" ")), Stream.of("--config", config)).toArray());
  }

  private static RequestSpecification admin(Toolgate gateway) {
    return AdminFixture.request(gateway.admin(), Toolgate.ADMIN_TOKEN);
  }
}
