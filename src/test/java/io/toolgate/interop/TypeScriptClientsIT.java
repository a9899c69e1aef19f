package io.toolgate.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.testing.Json;
import io.toolgate.testing.NodeTools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The TypeScript SDK's clients, over every pairing of transports. v2-auto tries 2026-07-28 first.
 */
class TypeScriptClientsIT {
  @AutoClose private static RealServers servers;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    servers = new RealServers(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "v1, http, http",
    "v1, http, stdio",
    "v1, http, sse",
    "v1, stdio, http",
    "v1, stdio, stdio",
    "v2, http, http",
    "v2, stdio, sse",
    "v2-auto, http, http",
    "v2-auto, http, stdio",
    "v2-auto, http, sse",
    "v2-auto, stdio, http"
  })
  void useServerEverything(String sdk, String front, String server) throws Exception {
    JsonNode seen =
        drive(
            sdk,
            front,
            server,
            step("echo", "{'message':'héllo'}"),
            step("get-sum", "{'a':1,'b':2}"),
            step("trigger-long-running-operation", "{'duration':0.6,'steps':3}"),
            step("trigger-sampling-request", "{'prompt':'hi'}"),
            step("trigger-elicitation-request", "{}"),
            step("get-roots-list", "{}"));

    assertThat(seen.get("era").asText()).isEqualTo("legacy");
    assertThat(seen.get("tools")).map(JsonNode::asText).contains("echo").doesNotContain("get-env");
    assertThat(result(seen, 0)).contains("Echo: héllo");
    assertThat(result(seen, 1)).contains("Count for yourself.", "\"isError\":true");
    assertThat(seen.get("progress").asInt()).isEqualTo(3);
    assertThat(result(seen, 3)).contains("sampled by the client");
    assertThat(result(seen, 4)).contains("Ada");
    assertThat(result(seen, 5)).contains(servers.files.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "http, modern-http",
    "http, modern-stdio",
    "stdio, modern-http",
    "stdio, modern-stdio"
  })
  void speakTheModernRevision(String front, String server) throws Exception {
    JsonNode seen =
        drive(
            "v2-auto",
            front,
            server,
            step("test_tool_with_progress", "{}"),
            step("test_input_required_result_elicitation", "{}"),
            step("test_input_required_result_multi_round", "{}"),
            Json.object().put("changedBy", "test_trigger_tool_change"));

    assertThat(seen.get("era").asText()).isEqualTo("modern");

    assertThat(seen.get("progress").asInt()).isEqualTo(3);
    assertThat(result(seen, 1)).contains("Hello, Ada!");
    assertThat(result(seen, 2)).contains("both rounds answered");
    assertThat(result(seen, 3)).contains("notifications/tools/list_changed");
  }

  @ParameterizedTest
  @CsvSource({"v1, http", "v2, http", "v2-auto, stdio"})
  void areConfinedToOneFolderOfServerFilesystem(String sdk, String front) throws Exception {
    Path inside = servers.allowed.resolve(sdk + ".txt");
    Path outside = servers.files.resolve(sdk + ".txt");
    JsonNode seen =
        drive(
            sdk,
            front,
            "files",
            step("read_text_file", "{'path':'%s/notes.txt'}".formatted(servers.allowed)),
            step("read_text_file", "{'path':'%s-private/key.txt'}".formatted(servers.allowed)),
            step(
                "read_text_file",
                "{'path':'%s/../project-private/key.txt'}".formatted(servers.allowed)),
            step("write_file", "{'path':'%s','content':'x'}".formatted(inside)),
            step("write_file", "{'path':'%s','content':'x'}".formatted(outside)),
            step("move_file", "{'source':'%s','destination':'%s'}".formatted(inside, outside)));

    assertThat(seen.get("tools"))
        .map(JsonNode::asText)
        .containsExactly("read_text_file", "write_file");
    assertThat(result(seen, 0)).contains("plan");
    assertThat(List.of(1, 2, 4, 5))
        .allSatisfy(i -> assertThat(result(seen, i)).contains("Policy violation"));
    assertThat(inside).hasContent("x");
    assertThat(outside).doesNotExist();
    assertThat(seen.get("asked")).isEmpty();
  }

  private static ObjectNode step(String tool, String arguments) {
    return Json.object().put("name", tool).set("arguments", Json.parse(Json.quoted(arguments)));
  }

  private static String result(JsonNode seen, int step) {
    return seen.get("results").get(step).toString();
  }

  private static JsonNode drive(String sdk, String front, String server, ObjectNode... steps)
      throws Exception {
    ObjectNode plan = Json.object().put("root", servers.files.toUri().toString());
    plan.putArray("steps").addAll(List.of(steps));
    // Escaped, so that it survives a command line in any locale.
    String planText = plan.toString().replace("é", "\\u00e9");
    List<String> command = new ArrayList<>(servers.node.script("client.mjs", sdk, planText));
    command.addAll(
        front.equals("http")
            ? List.of(servers.gateway.mcp(server).toString())
            : servers.deployment.stdioCommand(server));
    NodeTools.Finished client = servers.node.run(command);
    assertThat(client.exitCode()).as(client.err()).isZero();
    return Json.parse(client.out());
  }
}
