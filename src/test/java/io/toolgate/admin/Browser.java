package io.toolgate.admin;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Prerequisites;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. The console redraws as data arrives, so every step retries until it holds. */
final class Browser implements AutoCloseable {
  final ChromeDriver driver;

  Browser() {
    var options =
        new ChromeOptions()
            .setBinary(
                Prerequisites.program("chromium", "chromium-browser", "google-chrome").toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    // Naming the driver keeps Selenium from downloading one.
    var service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Prerequisites.program("chromedriver").toFile())
            .build();
    driver = new ChromeDriver(service, options);
  }

  /** Opens an address as somebody who has not logged in. */
  void openAfresh(URI console, String place) {
    driver.get(console + "/q/health/live");
    driver.executeScript("localStorage.clear()");
    resize(1280, 900);
    driver.get(console + "/#/" + place);
  }

  void logIn(URI console, String place, String token) {
    openAfresh(console, place);
    type("input[name=token]", token + Keys.ENTER);
    awaitText("nav", "Approvals");
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void type(String selector, String keys) {
    retry(
        () -> {
          find(selector).clear();
          find(selector).sendKeys(keys);
        });
  }

  /** Clicks the button or link with this text or label inside the selected element. */
  void click(String selector, String label) {
    String control =
        ".//*[self::button or self::a][normalize-space()='%1$s' or @aria-label='%1$s']";
    retry(() -> find(selector).findElement(By.xpath(control.formatted(label))).click());
  }

  void awaitText(String selector, String... parts) {
    retry(() -> assertThat(find(selector).getText()).contains(parts));
  }

  void awaitCount(String selector, int count) {
    retry(() -> assertThat(driver.findElements(By.cssSelector(selector))).hasSize(count));
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Script errors and content security violations since the last call; not HTTP error statuses. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(
            message ->
                !message.contains("the server responded with a status of 40")
                    || message.contains("/console/"))
        .toList();
  }

  private static void retry(Runnable step) {
    eventually().ignoreExceptionsInstanceOf(WebDriverException.class).untilAsserted(step::run);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
