package io.toolgate.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.document.InvalidFileException;
import io.toolgate.document.Problem;
import io.toolgate.testing.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;

/** However a configuration is mistyped, it loads or is refused with a message; nothing escapes. */
class DamagedConfigurationTest {
  private static final List<String> SLIPS =
      List.of(
          "",
          " ",
          "\n",
          "\t",
          ":",
          "- ",
          "{",
          "}",
          "[",
          "]",
          ",",
          "\"",
          "'",
          "\\",
          "\\u",
          "*",
          "&a ",
          "!",
          "%",
          "${",
          "${file:",
          "<<: ",
          "? ",
          "|",
          "/",
          "/*",
          "@",
          "0",
          "-1",
          "1e999",
          "null",
          "\0",
          "\\0",
          "\uD83D\uDE00");
  private static final String JSON =
      """
      {"listen": "127.0.0.1:1", "public_url": "https://[::1]:2/a", "redis": "redis://u:p@h:1/0",
       "data": "d", "max_request_size": "1MiB", "timeout": 1.5, "session": {"per_minute": 5},
       "servers": {"a": {"url": "http://h:1/p", "headers": {"A": "${file:all.yaml}"}, "policy": "all.yaml"},
                   "b": {"command": ["x"], "env": {"A": "b"}, "directory": "d", "policy": "all.yaml"}},
       "identities": {"i": {"grants": {"a": {"policy": "read.yaml"}}}},
       "oidc": [{"issuer": "https://i", "audience": ["a"], "grants": [{"claim": "c", "value": 1, "grants": ["b"]}]}],
       "approvals": {"wait": "1s", "webhooks": [{"url": "http://h"}]}}
      """;

  private final Workspace workspace = Workspace.in(Folders.temporary());

  @AfterProperty
  void cleanUp() {
    Folders.delete(workspace.folder());
  }

  @Property(seed = "1", tries = 3000)
  void loadsOrIsRefusedWithAPosition(
      @ForAll boolean json,
      @ForAll @IntRange(max = 9999) int place,
      @ForAll @IntRange(max = 9999) int slip,
      @ForAll @IntRange(max = 4) int lost) {
    int at = place % (JSON.length() - lost);
    String damaged =
        JSON.substring(0, at) + SLIPS.get(slip % SLIPS.size()) + JSON.substring(at + lost);
    // The document marker makes the same text YAML.
    Path file =
        json ? workspace.write("c.json", damaged) : workspace.write("c.yaml", "--- " + damaged);
    try {
      assertThat(ConfigurationFiles.check(file, Map.of()).servers()).isNotEmpty();
    } catch (InvalidFileException e) {
      assertThat(e.problems())
          .anyMatch(Problem::isError)
          .allMatch(problem -> problem.position().line() > 0);
    }
  }
}
