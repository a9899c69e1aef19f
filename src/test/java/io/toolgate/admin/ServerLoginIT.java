package io.toolgate.admin;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Cli;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.Launch;
import io.toolgate.testing.LockedServer;
import io.toolgate.testing.Messages;
import io.toolgate.testing.OpenIdProvider;
import io.toolgate.testing.RedisServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logins to a server as a user makes them, at a real authorisation server. */
class ServerLoginIT {
  private static final String ADDRESS = "(http://\\S+code_challenge\\S+)\\n";
  private static OpenIdProvider provider;

  @TempDir Path folder;
  private LockedServer server;

  @BeforeAll
  static void startProvider() throws IOException {
    provider = OpenIdProvider.start();
  }

  @AfterAll
  static void stopProvider() {
    Optional.ofNullable(provider).ifPresent(OpenIdProvider::close);
  }

  @BeforeEach
  void startServer() {
    server = new LockedServer(provider.accessTokenSeconds(3600).issuer());
    Folders.write(folder.resolve("allow.yaml"), "version: \"1\"\ndefault: allow\n");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void oneLoginInABrowserServesTwoReplicasUntilItIsRevokedOrRemoved() {
    try (var redis = RedisServer.start();
        var browser = new Browser()) {
      Path file =
          Folders.write(
              folder.resolve("toolgate.yaml"),
              """
              servers:
                crm: {url: "%s", oauth: {}, policy: allow.yaml}
              redis: %s
              redis_timeout: 20s
              session: {keys: [0123456789abcdef0123456789abcdef]}
              """
                  .formatted(server.url(), redis.url()));
      try (var one = Toolgate.serve("--config", file)) {
        try (var two = Toolgate.serve("--config", file)) {
          awaitStatus(one, "There is no login to crm.", "toolgate login crm --config");
          int before = provider.accessTokenSeconds(3).events().size();
          logInWith(browser, Toolgate.command("login", "crm", "--config", file, "--no-browser"));

          eventually().until(() -> callOnBoth(one, two) && refreshesSince(before) >= 3);
          provider.accessTokenSeconds(3600);
          int last = provider.events().size();
          eventually().until(() -> refreshesSince(last) > 0);
          assertThat(provider.events().stream().skip(before)).doesNotContain("invalid_grant");
          assertKeepsTokens(two);
        }
        try (var restarted = Toolgate.serve("--config", file)) {
          assertThat(whoami(restarted).text()).isEqualTo("ada");
        }

        provider.revoke("ada");
        server.rejectKnownTokens();
        assertThat(whoami(one).body()).contains("has expired", "toolgate login crm");
        awaitStatus(one, "The login to crm has expired", "invalid_grant");

        logInWith(browser, Toolgate.command("login", "crm", "--config", file, "--no-browser"));
        assertThat(whoami(one).text()).isEqualTo("ada");
        assertThat(Cli.run("logout", "crm", "--config", file, "--data", folder).err())
            .contains("has revoked the login");
        eventually().until(() -> whoami(one).body().contains("Login required"));
        assertThat(Cli.run("logout", "crm", "--config", file, "--data", folder).exitCode()).isOne();
        eventually()
            .untilAsserted(
                () -> assertThat(one.audit().toString()).contains("\"login\"", "whoami"));
        assertKeepsTokens(one);
      }
    }
  }

  @Test
  void aLoginForAUrlServesScanInitAndRun() {
    Path data = folder.resolve("data");
    try (var login =
        Toolgate.command("login", "--upstream", server.url(), "--data", data, "--no-browser")
            .start()) {
      URI address = URI.create(login.awaitOutput(ADDRESS));
      login.writeLine("http://127.0.0.1/callback?state=other&code=x");
      login.writeLine(provider.logIn(address, "bea").toString());
      assertThat(login.awaitExit()).as(login.stderr()).isZero();
      assertThat(login.stderr()).contains("That is not where this login ended");
    }
    Path policy = folder.resolve("first.yaml");

    assertThat(Cli.run("scan", "--upstream", server.url(), "--data", data).out())
        .contains("whoami", "OAuth");
    assertThat(
            Cli.run("init", "--upstream", server.url(), "--data", data, "--policy", policy).out())
        .contains("TOOLGATE_DATA");
    assertThat(Folders.read(policy)).contains("whoami");
    try (var gateway =
        Toolgate.serve(
            "--upstream", server.url(), "--policy", folder.resolve("allow.yaml"), "--data", data)) {
      assertThat(gateway.agent().initialize().call("whoami").text()).isEqualTo("bea");
    }
  }

  @Test
  void serverAddOffersALoginAndServerRemoveRemovesIt() {
    Path file = Folders.write(folder.resolve("toolgate.yaml"), "data: data\nservers: {}\n");

    answer("y", "server", "add", "crm", "--upstream", server.url(), "--config", file);

    assertThat(Folders.read(file)).contains("oauth: {}");
    assertThat(Cli.run("pin", "status", "--config", file).exitCode()).isZero();
    Launch.Result init =
        Toolgate.command("init", "--upstream", server.url(), "--policy", folder.resolve("new.yaml"))
            .env("TOOLGATE_CONFIG", file.toString())
            .run();
    assertThat(init.exitCode()).as(init.err()).isZero();
    assertThat(init.err())
        .contains("policy: " + folder.resolve("new.yaml"), "toolgate client-config CLIENT");
    assertThat(init.out()).isEmpty();
    assertThat(Cli.run("server", "remove", "crm", "--config", file).err())
        .contains("Removed its 1 login");
  }

  @Test
  void adoptOffersALoginThatTheClientsEntryThenUses() {
    Path file = Folders.write(folder.resolve("toolgate.yaml"), "data: data\nservers: {}\n");
    String entry =
        Json.quoted(
                "{'mcpServers':{'crm':{'type':'http','url':'%s','oauth':{'scopes':'read write'}}}}")
            .formatted(server.url());
    Path client = Folders.write(folder.resolve(".mcp.json"), entry);

    answer("y\ny", "adopt", client, "--config", file);

    assertThat(Folders.read(file)).contains("oauth:", "write");
    Folders.write(folder.resolve("policies/crm.yaml"), Folders.read(folder.resolve("allow.yaml")));
    try (var adopted =
        Toolgate.command(
                "run", "--stdio", "--config", file, "--server", "crm", "--client", "claude-code")
            .env("TOOLGATE_UPSTREAM", server.url().toString())
            .start()) {
      adopted.writeLine(
          Messages.request(1, "initialize", Messages.initializeParams(Messages.LEGACY, "{}")));
      adopted.awaitOutput("serverInfo");
      adopted.writeLine(Messages.call(2, "whoami", "{}"));
      adopted.awaitOutput("\"text\":\"cy\"");
    }
  }

  @Test
  void withoutIdentitiesALoginServesTheClientOfThatName() {
    Path file = perIdentity("");

    String said = logInAs("cursor", file);

    try (var client =
        Toolgate.command("run", "--stdio", "--config", file, "--client", "cursor").start()) {
      client.writeLine(
          Messages.request(1, "initialize", Messages.initializeParams(Messages.LEGACY, "{}")));
      client.awaitOutput("serverInfo");
      client.writeLine(Messages.call(2, "whoami", "{}"));
      client.awaitOutput("\"text\":\"cy\"");
    }
    assertThat(said).contains("has no identities", "--stdio --client cursor", "`anonymous`");
    assertThat(logInAs("anonymous", file)).doesNotContain("has no identities");
  }

  @Test
  void withoutIdentitiesANameThatNoClientCanHaveOnlyLogsOut() {
    String name = "corp:ada";
    logInAs(
        name,
        perIdentity(
            """
            oidc:
              - name: corp
                issuer: %s
                audience: toolgate
                grants: [{claim: sub, value: ada, grants: [crm]}]
            """
                .formatted(provider.issuer())));
    Path file = perIdentity("");

    Launch.Result refused = login(name, file).run();

    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("has no identities", "`corp:ada` cannot be");
    assertThat(Cli.run("logout", "crm", "--identity", name, "--config", file).err())
        .contains("Logged out of crm for corp:ada");
  }

  private Path perIdentity(String more) {
    return Folders.write(
        folder.resolve("toolgate.yaml"),
        """
        data: data
        servers:
          crm: {url: "%s", oauth: {login: per_identity}, policy: allow.yaml}
        %s
        """
            .formatted(server.url(), more));
  }

  private static Launch login(String identity, Path file) {
    return Toolgate.command(
        "login", "crm", "--identity", identity, "--config", file, "--no-browser");
  }

  /** Gives what the command said. */
  private static String logInAs(String identity, Path file) {
    try (var login = login(identity, file).start()) {
      login.writeLine(provider.logIn(URI.create(login.awaitOutput(ADDRESS)), "cy").toString());
      assertThat(login.awaitExit()).as(login.stderr()).isZero();
      return login.stderr();
    }
  }

  /** Runs a command that asks, and logs in where the program in BROWSER is sent. */
  private void answer(String lines, Object... command) {
    Path opened = folder.resolve("opened");
    Path browser = Folders.write(folder.resolve("browser"), "#!/bin/sh\necho \"$1\" >" + opened);
    assertThat(browser.toFile().setExecutable(true)).isTrue();
    try (var running = Toolgate.command(command).env("BROWSER", browser.toString()).start()) {
      running.writeLine(lines);
      String address = running.awaitOutput(ADDRESS);
      eventually().until(() -> Files.exists(opened) && Folders.read(opened).contains(address));
      Reply page = Agent.at(provider.logIn(URI.create(address), "cy")).listen();
      assertThat(page.body()).contains("toolgate is logged in");
      assertThat(running.awaitExit()).as(running.stderr()).isZero();
      assertThat(running.stderr()).contains("crm wants a login. Log in now?");
    }
  }

  private static void logInWith(Browser browser, Launch command) {
    try (var login = command.start()) {
      browser.driver.manage().deleteAllCookies();
      browser.driver.get(login.awaitOutput(ADDRESS));
      browser.type("input[name=login]", "ada");
      browser.click("form", "Continue");
      browser.awaitText("body", "toolgate is logged in");
      assertThat(login.awaitExit()).as(login.stderr()).isZero();
    }
  }

  /** A token of three seconds may run out on its way, which is no fault. */
  private static boolean callOnBoth(Toolgate one, Toolgate two) {
    List<Reply> replies = Stream.of(one, two, one, two).map(ServerLoginIT::whoami).toList();
    assertThat(replies).noneMatch(reply -> reply.body().contains("has expired"));
    return replies.stream().allMatch(reply -> reply.body().contains("\"ada\""));
  }

  private static Reply whoami(Toolgate gateway) {
    return gateway.agent("crm").modern().call("whoami");
  }

  private static long refreshesSince(int event) {
    return provider.events().stream().skip(event).filter("refresh_token"::equals).count();
  }

  private static void awaitStatus(Toolgate gateway, String... words) {
    eventually().untilAsserted(() -> assertThat(admin(gateway, "attention")).contains(words));
  }

  private void assertKeepsTokens(Toolgate gateway) {
    String told =
        gateway.agent("crm").modern().call("leak").body()
            + gateway.stdout()
            + gateway.stderr()
            + gateway.audit()
            + gateway.metrics()
            + admin(gateway, "attention")
            + admin(gateway, "servers");
    assertThat(server.tokens()).isNotEmpty().noneMatch(told::contains);
  }

  private static String admin(Toolgate gateway, String path) {
    return Agent.at(gateway.admin().resolve("/api/v1/" + path))
        .bearer(Toolgate.ADMIN_TOKEN)
        .send("GET", new byte[0])
        .body();
  }
}
