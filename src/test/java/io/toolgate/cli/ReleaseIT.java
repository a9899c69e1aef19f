package io.toolgate.cli;

import static io.toolgate.testing.Async.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Prerequisites;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What someone does with a downloaded jar or binary. */
class ReleaseIT {
  @TempDir Path folder;

  @Test
  void theVersionIsThePomsAndTheManifestsNameIt() {
    String version =
        find("<artifactId>toolgate</artifactId>\\s*<version>(.+?)<", Path.of("pom.xml"));

    assertThat(Toolgate.run("--version"))
        .isEqualTo(new Launch.Result(0, "toolgate " + version + "\n", ""));
    assertThat(
            List.of(
                "base/deployment.yaml",
                "agent-sidecar/deployment.yaml",
                "stdio-server/server.yaml"))
        .map(manifest -> find("image: toolgate:(\\S+)", Path.of("k8s", manifest)))
        .containsOnly(version);
  }

  @Test
  void bashCompletesCommandsAndOptions() throws IOException {
    Launch.Result printed = Toolgate.run("completion");
    assertThat(printed.exitCode()).isZero();
    Path script = Folders.write(folder.resolve("toolgate.bash"), printed.out());

    assertThat(complete(script, "toolgate ap")).containsExactly("approvals");
    assertThat(complete(script, "toolgate audit ve")).containsExactly("verify");
    assertThat(complete(script, "toolgate run --probe")).containsExactly("--probe-listen");
  }

  @Test
  void aCopyOutsideTheCheckoutRunsTheDemo() throws IOException {
    Path original = Launch.executable();
    Path copy =
        Files.copy(
            original, folder.resolve(original.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
    List<String> command = new ArrayList<>(Launch.program());
    command.set(command.indexOf(original.toString()), copy.toString());
    command.addAll(List.of("demo", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"));
    Path output = folder.resolve("output");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    Process demo = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      eventually().until(() -> !demo.isAlive() || Folders.read(output).contains("Ctrl-C"));

      assertThat(Folders.read(output)).contains("ALLOWED", "DENIED", "LIMITED", "HELD");
      URI console = URI.create(find("Console: +(\\S+)", output));
      assertThat(Agent.at(console).header("Accept", "text/html").send("GET", new byte[0]).status())
          .isBetween(200, 399);
    } finally {
      demo.destroy();
      demo.onExit().join();
    }
  }

  private static List<String> complete(Path script, String line) throws IOException {
    String pressTab =
        """
        source "$1"
        compopt() { :; } # The built-in works only while a line is being edited.
        COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=($2)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_toolgate
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    Process bash =
        new ProcessBuilder(
                Prerequisites.program("bash").toString(),
                "-c",
                pressTab,
                "bash",
                script.toString(),
                line)
            .redirectErrorStream(true)
            .start();
    return new String(bash.getInputStream().readAllBytes(), UTF_8).lines().toList();
  }

  private static String find(String regex, Path file) {
    return Pattern.compile(regex)
        .matcher(Folders.read(file))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
