package io.toolgate.monitoring;

import static io.toolgate.testing.Async.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.Prerequisites;
import io.toolgate.testing.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus on loopback that scrapes one gateway and evaluates the project's alerts. */
final class Prometheus implements AutoCloseable {
  static final Path ALERTS = Path.of("monitoring/alerts.yaml").toAbsolutePath();

  private final String address = "127.0.0.1:" + RedisServer.freePort();
  private final Process process;

  Prometheus(Path folder, URI target) throws IOException {
    Path configuration =
        Folders.write(
            folder.resolve("prometheus.yaml"),
            """
            global: {scrape_interval: 1s, evaluation_interval: 1s}
            rule_files: ['%s']
            scrape_configs:
              - {job_name: toolgate, metrics_path: /q/metrics, static_configs: [{targets: ['%s']}]}
            """
                .formatted(ALERTS, target.getAuthority()));
    Path log = folder.resolve("prometheus.log");
    process =
        new ProcessBuilder(
                Prerequisites.program("prometheus").toString(),
                "--config.file=" + configuration,
                "--storage.tsdb.path=" + folder.resolve("tsdb"),
                "--web.listen-address=" + address)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      eventually().until(() -> !process.isAlive() || Folders.read(log).contains("Server is ready"));
      if (!process.isAlive()) {
        throw new IllegalStateException("Prometheus did not start:\n" + Folders.read(log));
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The query's present values, without the NaN of a quantile or ratio of nothing. */
  List<String> values(String query) {
    return get("query?query=" + URLEncoder.encode(query, UTF_8)).findValues("value").stream()
        .map(sample -> sample.get(1).asText())
        .filter(value -> !value.equals("NaN"))
        .toList();
  }

  List<String> alertExpressions() {
    return get("rules").findValuesAsText("query");
  }

  /** Those whose condition holds, whether or not it has held for long enough to fire. */
  List<String> activeAlerts() {
    return get("alerts").findValuesAsText("alertname");
  }

  private JsonNode get(String path) {
    URI uri = URI.create("http://" + address + "/api/v1/" + path);
    JsonNode reply = Json.parse(Agent.at(uri).send("GET", new byte[0]).body());
    if (!reply.path("status").asText().equals("success")) {
      throw new IllegalStateException(path + ": " + reply);
    }
    return reply.get("data");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
