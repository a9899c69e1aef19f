package io.toolgate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Certificates;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import io.vertx.core.http.HttpVersion;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** HTTPS on both sides, under a private CA. */
class TlsIT {
  private static final Certificates FILES = Certificates.loopback();
  private static final RecordingServer server = RecordingServer.startTls();

  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway()
          .settings(
              "tls: {certificate: '%s', key: '%s'}".formatted(FILES.certificate(), FILES.key()))
          .remote("trusted", server.url(), "default: allow", "ca: '" + FILES.ca() + "'")
          .remote("untrusted", server.url(), "default: allow");

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  void servesHttp1AndHttp2() {
    Agent agent = deployment.agent("trusted");
    Reply negotiated = agent.http2().call("a");

    assertThat(deployment.gateway().mcp()).hasScheme("https");
    assertThat(agent.call("a").text()).isEqualTo("ran a");
    assertThat(negotiated.text()).isEqualTo("ran a");
    assertThat(negotiated.httpVersion()).isEqualTo(HttpVersion.HTTP_2);
  }

  @Test
  void aServerWhoseCertificateIsNotTrustedIsSentNothing() {
    Reply reply = deployment.agent("untrusted").call("private");

    assertThat(reply.error().path("message").asText()).containsAnyOf("TLS", "certificate");
    assertThat(server.calledTools()).doesNotContain("private");
  }
}
