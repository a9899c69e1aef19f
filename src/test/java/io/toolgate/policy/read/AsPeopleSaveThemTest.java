package io.toolgate.policy.read;

import static io.toolgate.policy.TestPolicies.call;
import static io.toolgate.policy.TestPolicies.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.policy.Policy;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AsPeopleSaveThemTest {
  private static final String CLEAN =
      """
      version: "1"
      default: deny
      tools:
        ok: {}
        slow: {rate_limit: {max: 10, window: 60}}
        also: {rate_limit: {max: 10, window: 60}}
      """;

  static Stream<Arguments> files() {
    String json =
        """
        // The coach's policy
        {"version": 1, "default": "deny", /* all tools */
         "tools": {"ok": {}, "slow": {"rate_limit": "10/minute"}, "also": {"rate_limit": "10 per min",},},}
        """;
    String anchors =
        CLEAN.replace("slow: {", "slow: &slow {").replaceFirst("also: .*", "also: {<<: *slow}");
    return Stream.of(
        Arguments.of("bom.yaml", ("\uFEFF" + CLEAN).getBytes(UTF_8)),
        Arguments.of("notepad.yaml", ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE)),
        Arguments.of("big-endian.yml", CLEAN.getBytes(StandardCharsets.UTF_16)),
        changed("crlf.yaml", "\n", "\r\n"),
        changed("version.yaml", "\"1\"", "1.0"),
        changed("capital.yaml", "deny", "Deny"),
        changed("no-value.yaml", "ok: {}", "ok:"),
        changed("quoted", "max: 10, window: 60", "max: \"10\", window: 1m"),
        Arguments.of("anchors.yaml", anchors.getBytes(UTF_8)),
        Arguments.of("comments.json", json.getBytes(UTF_8)),
        Arguments.of("json-without-extension", json.getBytes(UTF_8)));
  }

  private static Arguments changed(String name, String from, String to) {
    return Arguments.of(name, CLEAN.replace(from, to).getBytes(UTF_8));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void decidesLikeTheCleanFile(String name, byte[] bytes) {
    Policy policy = Policies.parse(name, bytes);
    assertThat(policy.warnings()).isEmpty();
    for (String tool : List.of("ok", "slow", "also", "other")) {
      assertThat(call(policy, tool)).isEqualTo(call(parse(CLEAN), tool));
    }
  }
}
