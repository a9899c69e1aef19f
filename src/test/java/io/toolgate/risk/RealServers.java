package io.toolgate.risk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.json.JsonValue;
import io.toolgate.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** The tool lists of public servers, which are not in this repository. */
public final class RealServers {
  /** A line of a file of labels. */
  record Labelled(String server, JsonValue tool, String labels) {}

  private RealServers() {}

  /** Each server's tools, by its name. */
  public static Map<String, List<JsonValue>> tools() throws IOException {
    Map<String, List<JsonValue>> servers = new LinkedHashMap<>();
    Path file = Prerequisites.shared("servers/servers.jsonl.gz");
    try (var in = new GZIPInputStream(Files.newInputStream(file))) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        JsonValue server = JsonValue.of(line);
        List<JsonValue> tools = new ArrayList<>();
        server.atOrEmpty("tools").elements().forEach(tools::add);
        servers.put(server.text("name"), tools);
      }
    }
    return servers;
  }

  /** The tools that a file lists, each as a server, a name and labels. */
  static List<Labelled> labelledIn(String file) throws IOException {
    Map<String, List<JsonValue>> servers = tools();
    return rows(file).stream()
        .map(cells -> new Labelled(cells[0], named(servers.get(cells[0]), cells[1]), cells[2]))
        .toList();
  }

  /** The cells of each line of a file of labels. */
  static List<String[]> rows(String file) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/risk", file)).stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split("\t", -1))
        .toList();
  }

  private static JsonValue named(List<JsonValue> tools, String name) {
    return tools.stream().filter(tool -> name.equals(tool.text("name"))).findFirst().orElseThrow();
  }
}
