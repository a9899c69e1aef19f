package io.toolgate.cli.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.json.JsonValue;
import io.toolgate.testing.Cli;
import io.toolgate.testing.Prerequisites;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
  private Workspace files;

  @BeforeEach
  void writeFiles(@TempDir Path folder) {
    files = new Workspace(folder);
  }

  @Test
  void aValidPolicyIsSummedUp() {
    Path policy = files.file("policy.yaml");
    assertThat(Cli.run("check", policy))
        .isEqualTo(new Cli(0, policy + " is valid (default deny, 2 rules).\n", ""));
  }

  @Test
  void errorsAreAFindingInTextAndJson() {
    Path policy = files.write("bad.yaml", "version: 1\ndefault: dney\ntols: {}");
    Cli text = Cli.run("check", policy);
    assertThat(text.exitCode()).isEqualTo(1);
    assertThat(text.out())
        .contains(policy + ":2:10: unknown default `dney`", policy + ":3:1:", "has 2 errors.");
    JsonValue json = JsonValue.of(Cli.run("check", policy, "--format", "json").out());
    assertThat(json.get("valid")).hasToString("false");
    assertThat(json.get("problems").elements())
        .extracting(problem -> problem.get("line") + " " + problem.text("hint"))
        .containsExactly("2 did you mean `deny`?", "3 did you mean `tools`?");
  }

  @Test
  void warningsFailOnlyWhenStrict() {
    Path policy = files.write("open.yaml", "version: 1");
    assertThat(Cli.run("check", policy).exitCode()).isZero();
    assertThat(Cli.run("check", policy, "--strict").exitCode()).isEqualTo(1);
  }

  @Test
  void aMissingFileIsWrongUsage() {
    Cli result = Cli.run("check", files.file("absent.yaml"));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("no such file");
  }

  @Test
  void aConfigurationIsCheckedWithItsPolicies() {
    assertThat(Cli.run("check", files.file("toolgate.yaml")).out())
        .contains("2 servers, 2 policy files");
    files.write("read-only.yaml", "version: 1\ndefault: maybe");
    Cli result = Cli.run("check", files.file("toolgate.yaml"));
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).contains("read-only.yaml:2:10:");
  }

  @Test
  void toolsAreHeldAgainstAServersPolicyAndItsGrants() {
    files.write("read-only.yaml", "{version: 1, default: deny, tools: {raed: {}}}");
    Object[] command = {
      "check", files.file("toolgate.yaml"), "--tools", files.file("tools.json"), "--server", "shop"
    };
    assertThat(Cli.run(command).out()).contains("did you mean `amounts`?", "did you mean `read`?");
    assertThat(Cli.run(Arrays.copyOf(command, 4)).err()).contains("--tools needs --server");
  }

  @ParameterizedTest
  @CsvSource({
    "garmin.yaml, garmin.json",
    "garmin-one-tool.json, garmin.json",
    "xert.yaml, xert.json"
  })
  void theExamplesFitTheRealServers(String policy, String tools) {
    Cli result =
        Cli.run(
            "check",
            Path.of("examples", policy),
            "--strict",
            "--tools",
            Prerequisites.shared("tools/" + tools));
    assertThat(result.exitCode()).as(result.out()).isZero();
  }
}
