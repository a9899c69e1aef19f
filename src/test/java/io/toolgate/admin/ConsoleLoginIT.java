package io.toolgate.admin;

import static io.toolgate.admin.AdminFixture.ADMIN;
import static io.toolgate.admin.AdminFixture.APPROVER;
import static io.toolgate.admin.AdminFixture.VIEWER;
import static io.toolgate.admin.AdminFixture.request;
import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import com.fasterxml.jackson.databind.JsonNode;
import io.toolgate.crypto.Digests;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Nginx;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.RedisServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.Toolgate;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** Logins in a real browser, which reaches the console through nginx and TLS. */
class ConsoleLoginIT {
  private static final String OWN_HOST = "proxy_set_header Host $http_host;";
  private static final String BOT = "token-of-bot";
  private static final String ZOE = "token-of-zoe";
  private static final int ADMIN_PORT = RedisServer.freePort();

  @TempDir static Path folder;
  private static RecordingServer server;
  private static Nginx proxy;
  private static Browser browser;
  private static Toolgate gateway;

  @BeforeAll
  static void start() {
    proxy = new Nginx();
    browser = new Browser();
    // The certificate is from the tests' own authority.
    browser.driver.executeCdpCommand("Security.setIgnoreCertificateErrors", Map.of("ignore", true));
    server = RecordingServer.start();
    Folders.write(
        folder.resolve("shop.yaml"), "version: \"1\"\ntools: {pay: {action: require_approval}}");
    configure("viewer");
    startGateway();
    forward(OWN_HOST);
  }

  @AfterEach
  void noScriptFailed() {
    assertThat(browser.errors())
        .allMatch(error -> error.matches(".*(status of (412|502)|ERR_CONNECTION).*"));
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : new AutoCloseable[] {browser, gateway, proxy, server}) {
      if (part != null) {
        part.close();
      }
    }
  }

  /** Without a directive, nginx puts the admin port's own address into the Host header. */
  @ParameterizedTest
  @ValueSource(strings = {"", OWN_HOST})
  void anApproverDecidesThroughTheProxy(String hostDirective) {
    forward(hostDirective);
    Reply call = gateway.agent("shop").bearer(BOT).call("pay");
    String id = AdminFixture.awaitPending(gateway.admin(), "pay");

    browser.logIn(console(), "approvals/" + id, APPROVER);
    browser.click(".approval", "Approve");

    assertThat(call.text()).isEqualTo("ran pay");
    assertThat(browser.driver.manage().getCookies())
        .isNotEmpty()
        .allMatch(Cookie::isSecure)
        .allMatch(Cookie::isHttpOnly);
  }

  @Test
  void anotherNameForTheProxyIsRefused() {
    forward(OWN_HOST);

    browser.driver.get("https://other.localhost:" + proxy.port());

    browser.awaitText("body", "name it in admin.public_url");
  }

  @Test
  void aTabFollowsALoginAndALogoutInAnotherTab() {
    browser.logIn(console(), "approvals", APPROVER);
    String first = browser.driver.getWindowHandle();
    String second = browser.driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
    browser.driver.executeCdpCommand("Security.setIgnoreCertificateErrors", Map.of("ignore", true));
    browser.driver.get(console().toString());

    logInWithoutTheForm(VIEWER);
    browser.driver.switchTo().window(first);
    browser.awaitText(".account", "vera", "viewer");
    browser.awaitText("#toasts", "After a login in another tab, you are logged in as vera.");

    browser.click(".account", "Log out");
    browser.awaitText("h1", "Log in");
    browser.driver.switchTo().window(second);
    browser.awaitText("form", "The login was ended in another tab.");

    browser.type("input[name=token]", APPROVER + Keys.ENTER);
    browser.awaitText(".account", "otto");
    browser.driver.close();
    browser.driver.switchTo().window(first);
    browser.awaitText(".account", "otto");
    assertThat(failedAuthentications()).isEmpty();
  }

  @Test
  void aTabThatHasNotHeardOfTheNewLoginCannotActUnderIt() {
    Reply call = gateway.agent("shop").bearer(BOT).call("pay");
    String id = AdminFixture.awaitPending(gateway.admin(), "pay");
    browser.logIn(console(), "approvals/" + id, APPROVER);
    server.clear();

    // One script logs in and acts, so that the tab has no time to catch up.
    Object status =
        browser.driver.executeAsyncScript(
            """
            const [token, id, done] = arguments;
            const api = await import("./console/lib/api.js");
            await api.logIn(token);
            api.post(`approvals/${id}/approve`, {}).then(() => done(200), (error) => done(error.status));
            """,
            ADMIN,
            id);

    assertThat(status).isEqualTo(412L);
    assertThat(AdminFixture.awaitPending(gateway.admin(), "pay")).isEqualTo(id);
    assertThat(server.calls()).isEmpty();
    browser.awaitText(".account", "admin");
    browser.click(".approval", "Approve");
    assertThat(call.text()).isEqualTo("ran pay");
  }

  @Test
  void aClientMayNameItsUserAndNeedNot() {
    URI admin = gateway.admin();

    request(admin, ZOE).get("/api/v1/blocks").then().statusCode(200);
    request(admin, ZOE)
        .header("Toolgate-User", "zoe%40example.com")
        .get("/api/v1/blocks")
        .then()
        .statusCode(200);
    request(admin, ZOE).header("Toolgate-User", "%z").get("/api/v1/blocks").then().statusCode(400);
    request(admin, ADMIN)
        .header("Toolgate-User", "otto")
        .body("{\"identity\":\"bot\"}")
        .post("/api/v1/blocks")
        .then()
        .statusCode(412)
        .body("error", containsString("you are logged in as admin"));
    assertThat(request(admin, ADMIN).get("/api/v1/blocks").<List<?>>path("items")).isEmpty();
  }

  @Test
  void aNewRoleShowsWithoutAReload() {
    browser.logIn(console(), "overview", ZOE);
    browser.awaitText(".account", "Role: viewer");

    configure("approver");

    browser.awaitText(".account", "Role: approver");
    browser.awaitText("#toasts", "Your role has changed to approver.");
  }

  @Test
  void afterARestartTheFormSaysWhyAndNoAuthenticationHasFailed() {
    browser.logIn(console(), "overview", VIEWER);

    gateway.close();
    startGateway();

    browser.awaitText("form", "The login has ended, because toolgate was restarted");
    browser.type("input[name=token]", VIEWER + Keys.ENTER);
    browser.awaitText(".account", "vera");
    eventually().until(() -> records("admin").findAny().isPresent());
    assertThat(failedAuthentications()).isEmpty();
  }

  @Test
  void aGoodTokenWithoutAGrantIsNoFailedAuthentication() {
    assertThat(gateway.agent("vault").bearer(BOT).call("read").status()).isEqualTo(403);
    assertThat(gateway.agent("vault").bearer(BOT).call("read").status()).isEqualTo(403);
    assertThat(gateway.agent("vault").bearer("guess").call("read").status()).isEqualTo(401);
    eventually().until(() -> records("auth_failure").count() == 3);
    browser.logIn(console(), "overview", VIEWER);

    browser.click("main", "2 requests without a grant");
    browser.awaitCount("main tbody tr", 2);
    browser.driver.navigate().back();
    browser.click("main", "1 failed authentication");
    browser.awaitCount("main tbody tr", 1);
    browser.awaitText("main tbody tr", "Not authenticated");
  }

  /** As the login form would, were it still open in this tab. */
  private static void logInWithoutTheForm(String token) {
    browser.driver.executeAsyncScript(
        """
        const [token, done] = arguments;
        import("./console/lib/api.js").then((api) => api.logIn(token)).then(done);
        """,
        token);
  }

  private static List<JsonNode> failedAuthentications() {
    return records("auth_failure")
        .filter(record -> record.path("port").asText().equals("admin"))
        .toList();
  }

  private static Stream<JsonNode> records(String type) {
    return gateway.audit().stream().filter(record -> record.path("type").asText().equals(type));
  }

  private static void configure(String zoesRole) {
    Folders.write(
        folder.resolve("toolgate.yaml"),
        """
        servers: {shop: {url: "%s", policy: shop.yaml}, vault: {url: "%1$s", policy: shop.yaml}}
        approvals: {wait: 10m}
        identities:
          bot: {token_sha256: "%s", grants: [shop]}
        admin:
          public_url: %s
          users:
            vera: {token_sha256: "%s", role: viewer}
            otto: {token_sha256: "%s", role: approver}
            zoe@example.com: {token_sha256: "%s", role: %s}
        """
            .formatted(
                server.url(),
                Digests.sha256Hex(BOT),
                console(),
                Digests.sha256Hex(VIEWER),
                Digests.sha256Hex(APPROVER),
                Digests.sha256Hex(ZOE),
                zoesRole));
  }

  private static void startGateway() {
    gateway =
        Toolgate.serve(
            "--config",
            folder.resolve("toolgate.yaml"),
            "--admin-listen",
            "127.0.0.1:" + ADMIN_PORT);
  }

  private static void forward(String directives) {
    // The proxy restarts, which would cut off whatever an open console is asking for.
    browser.driver.get("about:blank");
    proxy.serveTls("proxy_pass http://127.0.0.1:" + ADMIN_PORT + ";" + directives);
  }

  /** Browsers resolve every name under localhost to loopback, and toolgate does not assume that. */
  private static URI console() {
    return URI.create("https://console.localhost:" + proxy.port());
  }
}
