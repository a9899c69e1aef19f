package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Messages;
import io.toolgate.testing.RawConnection;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Connections that are kept open without getting anything done. */
class SlowPeersIT {
  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway().settings("read_timeout: 2s\nidle_timeout: 3s\nheartbeat: 1s");

  static final RecordingServer server = deployment.server("main", "default: allow").sessions();
  static final RecordingServer plain = deployment.server("plain", "default: allow");

  private static final String UNFINISHED_HEAD = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nX-Slow: ";

  @Test
  void aConnectionThatNeverSpeaksIsClosed() throws IOException {
    try (var connection = connect()) {
      assertThat(connection.input().read()).isEqualTo(-1);
    }
  }

  @Test
  void headersThatTrickleInOnANewConnectionAreCutOff() throws IOException {
    try (var connection = connect()) {
      trickleUntilCutOff(connection.write(UNFINISHED_HEAD));
    }
  }

  @Test
  void headersThatTrickleInAfterARequestAreCutOff() throws IOException {
    try (var connection = connect()) {
      ping(connection);
      trickleUntilCutOff(connection.write(UNFINISHED_HEAD));
    }
  }

  @Test
  void aBodyThatTricklesInIsCutOffUnsent() throws IOException {
    try (var connection = connect()) {
      trickleUntilCutOff(connection.beginPost("Content-Length: 50000"));
    }
    assertThat(deployment.gateway().metric("toolgate_open_requests")).isZero();
    assertThat(server.received()).isEmpty();
  }

  @Test
  void aLargeBodyThatStallsIsNotSentWhenItsRestComesAfterAll() throws IOException {
    String call = Messages.call(1, "a", "{\"text\":\"" + "x".repeat(300_000) + "\"}");
    try (var connection = connect()) {
      connection.beginPost("Content-Length: " + call.length()).write(call.substring(0, 299_000));

      assertThat(connection.readHead()).startsWith("HTTP/1.1 408");
      connection.write(call.substring(299_000));
      assertThat(connection.input().readAllBytes()).asString().doesNotContain("HTTP/1.1");
    }
    assertThat(deployment.gateway().metric("toolgate_buffered_bytes")).isZero();
    assertThat(server.received()).isEmpty();
  }

  @Test
  void anIdleConnectionIsClosedWhileAnOlderQuietStreamStays() throws IOException {
    server.on("GET", (request, reply) -> reply.begin("text/event-stream"));
    Reply stream = deployment.agent("main").initialize().listen();
    assertThat(stream.status()).isEqualTo(200);

    try (var connection = connect()) {
      ping(connection);
      assertThat(connection.input().readAllBytes()).asString().doesNotContain("HTTP/1.1");
    }

    int heard = stream.soFar().length();
    eventually().until(() -> stream.soFar().length() > heard);
    assertThat(stream.isOver()).isFalse();
    stream.hangUp();
    eventually().until(() -> deployment.gateway().metric("toolgate_open_requests") == 0);
  }

  @Test
  void aBurstOfRequestsInPiecesIsAnswered() throws IOException {
    String ping = Messages.request(1, "ping", "{}");
    List<RawConnection> burst = new ArrayList<>();
    try {
      for (int i = 0; i < 200; i++) {
        burst.add(new RawConnection(deployment.gateway().mcp("plain")));
        burst
            .get(i)
            .beginPost("Content-Length: " + ping.length())
            .write("{")
            .write(ping.substring(1));
      }
      for (RawConnection connection : burst) {
        assertThat(connection.readHead()).startsWith("HTTP/1.1 200");
      }
    } finally {
      for (RawConnection connection : burst) {
        connection.close();
      }
    }
    assertThat(plain.received()).hasSize(200);
    assertThat(deployment.gateway().metric("toolgate_memory_used_bytes", "pool", "arrivals"))
        .isZero();
  }

  private static RawConnection connect() throws IOException {
    return new RawConnection(deployment.gateway().mcp("main"));
  }

  private static void ping(RawConnection connection) throws IOException {
    String ping = Messages.request(1, "ping", "{}");
    connection.beginPost("Content-Length: " + ping.length()).write(ping);
    assertThat(connection.readHead()).startsWith("HTTP/1.1 ");
  }

  /** Too slowly to reach a size limit before the wait gives up. */
  private static void trickleUntilCutOff(RawConnection connection) {
    eventually()
        .until(
            () -> {
              try {
                connection.write("x");
                return false;
              } catch (IOException closed) {
                return true;
              }
            });
  }
}
