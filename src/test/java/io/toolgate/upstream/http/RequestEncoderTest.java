package io.toolgate.upstream.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.toolgate.upstream.UpstreamRequest;
import io.toolgate.upstream.UpstreamSpec;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RequestEncoderTest {
  private final RequestEncoder encoder =
      new RequestEncoder(UpstreamSpec.Http.of(URI.create("http://127.0.0.1:1/mcp")));

  private String head(String session, MultiMap extra) {
    var request = new UpstreamRequest(HttpMethod.GET, null, session, "someone", extra);
    return new String(encoder.head(request, "/mcp"), ISO_8859_1);
  }

  @Test
  void anExtraHeaderTakesThePlaceOfTheUsualOne() {
    assertThat(
            head("s1", MultiMap.caseInsensitiveMultiMap().add("User-Agent", "mine"))
                .split("\r\n", -1))
        .containsExactly(
            "GET /mcp HTTP/1.1",
            "host: 127.0.0.1:1",
            "accept-encoding: identity",
            "accept: text/event-stream",
            "User-Agent: mine",
            "mcp-session-id: s1",
            "",
            "");
  }

  static Stream<Arguments> reframing() {
    return Stream.of(
        Arguments.of("x", "a\r\n\r\nPOST / HTTP/1.1"),
        Arguments.of("x", "a\n b"),
        Arguments.of("x", "a\0"),
        Arguments.of("x", "a\u010Db\u010A"),
        Arguments.of("x: y\r\nz", "a"),
        Arguments.of("", "a"),
        Arguments.of("Content-Length", "0"),
        Arguments.of("transfer-encoding", "chunked"));
  }

  @ParameterizedTest(name = "case {index}")
  @MethodSource("reframing")
  void refusesAHeaderThatCouldReframeTheRequest(String name, String value) {
    MultiMap extra = MultiMap.caseInsensitiveMultiMap().add(name, value);

    assertThatIllegalArgumentException().isThrownBy(() -> head(null, extra));
  }

  @Test
  void checksTheServersOwnSessionIdToo() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> head("a\r\nx: y", MultiMap.caseInsensitiveMultiMap()));
  }
}
