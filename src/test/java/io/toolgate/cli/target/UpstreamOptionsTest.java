package io.toolgate.cli.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toolgate.cli.support.CliException;
import io.toolgate.upstream.UpstreamSpec;
import io.toolgate.upstream.UpstreamSpec.Transport;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UpstreamOptionsTest {
  private static final Map<String, String> VARIABLES =
      Map.of(
          "TOOLGATE_UPSTREAM", "http://my_server:3000/key?k=1", "TOOLGATE_HEADER", "A: 1\nB: x:y");

  private static UpstreamSpec spec(Map<String, String> variables, String... arguments) {
    return CommandLine.populateCommand(new UpstreamOptions(), arguments).spec(variables::get);
  }

  @Test
  void variablesNameAServerThatPrintsWithoutItsSecrets() {
    URI url = URI.create("http://my_server:3000/key?k=1");

    assertThat(spec(VARIABLES))
        .isEqualTo(new UpstreamSpec.Http(url, Map.of("A", "1", "B", "x:y"), Transport.AUTO, null))
        .hasToString("http://my_server:3000");
    assertThat(spec(Map.of())).isNull();
  }

  @Test
  void aCommandBeatsAVariable() {
    assertThat(spec(VARIABLES, "--", "uvx", "--key", "k"))
        .isEqualTo(UpstreamSpec.Stdio.of(List.of("uvx", "--key", "k")))
        .hasToString("uvx");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --upstream localhost:3000                            | must start with http://
          --upstream http://me:s3cret@host/                    | must not hold a user or password
          --upstream http://host:99999/s3cret                  | port must be between
          --upstream http://host/s3cret^                       | malformed
          --upstream http://host --header s3cret               | with a colon
          --upstream http://host --header Content-Length:1     | set by toolgate itself
          --upstream http://host --header A:s3creté            | printable ASCII
          --upstream http://host --upstream-ca missing.pem     | cannot read missing.pem
          --upstream http://host --upstream-transport ws       | auto, streamable or sse
          --upstream http://host -- uvx                        | not both
          --header A:s3cret -- uvx                             | need --upstream
          http://host/s3cret                                   | put --upstream before it
          """)
  void explainsAMistakeWithoutRepeatingSecrets(String arguments, String message) {
    assertThatThrownBy(() -> spec(Map.of(), arguments.split(" ")))
        .isInstanceOf(CliException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("s3cret");
  }
}
