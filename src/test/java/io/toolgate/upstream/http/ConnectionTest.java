package io.toolgate.upstream.http;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.upstream.Failures.assertFailedAfterSending;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Async;
import io.toolgate.testing.Reply;
import io.toolgate.upstream.Relay;
import io.toolgate.upstream.UpstreamSpec;
import io.toolgate.upstream.UpstreamSpec.Transport;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.net.URI;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that no HTTP library would send, from a server that writes raw bytes. */
class ConnectionTest {
  private static final String OK = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok";

  private final Queue<Consumer<NetSocket>> answers = new ConcurrentLinkedQueue<>();
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger closed = new AtomicInteger();
  private final NetServer server =
      Async.join(
          Async.vertx().createNetServer().connectHandler(this::serve).listen(0, "127.0.0.1"));
  private final Relay relay =
      new Relay(
          new HttpUpstream(
              Async.vertx(),
              "test",
              new UpstreamSpec.Http(
                  URI.create("http://127.0.0.1:" + server.actualPort() + "/mcp"),
                  Map.of(),
                  Transport.STREAMABLE,
                  null)));

  private void serve(NetSocket socket) {
    opened.incrementAndGet();
    socket.exceptionHandler(reset -> {}).closeHandler(end -> closed.incrementAndGet());
    socket.handler(
        bytes -> {
          if (bytes.toString(ISO_8859_1).startsWith("POST /mcp ")) {
            answers.remove().accept(socket);
          }
        });
  }

  @AfterEach
  void stop() {
    relay.close();
    Async.join(server.close());
  }

  private Reply callAnswered(String raw) {
    answers.add(socket -> socket.write(raw));
    return relay.agent().call("a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        OK,
        "HTTP/1.1 103 Early Hints\r\nlink: x\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n" + OK,
        "HTTP/1.1 200\r\ntransfer-encoding: chunked\r\n\r\n1\r\no\r\n1\r\nk\r\n0\r\nx: y\r\n\r\n"
      })
  void aWholeReplyLeavesItsConnectionToTheNextCall(String raw) {
    for (int call = 0; call < 3; call++) {
      assertThat(callAnswered(raw).body()).isEqualTo("ok");
    }

    assertThat(opened).hasValueLessThan(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        OK + "HTTP/1.1 200 OK\r\ncontent-length: 6\r\n\r\nforged",
        OK + "HTTP/1.1 200 OK\r\ncontent-length: 6\r\n",
        OK + "HTTP/1.1 500 Oops\r\n",
        OK + "HTT",
        "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 2\r\n\r\nok",
        "HTTP/1.0 200 OK\r\ncontent-length: 2\r\n\r\nok"
      })
  void aConnectionThatCannotBeTrustedServesNoOtherCall(String raw) {
    assertThat(callAnswered(raw).body()).isEqualTo("ok");

    assertThat(callAnswered(OK).body()).isEqualTo("ok");
    assertThat(opened).hasValue(2);
  }

  @Test
  void aReplyWithoutALengthEndsWithItsConnection() {
    answers.add(socket -> socket.end(Buffer.buffer("HTTP/1.1 200 OK\r\n\r\nall of it")));

    assertThat(relay.agent().call("a").body()).isEqualTo("all of it");
    assertThat(callAnswered(OK).body()).isEqualTo("ok");
  }

  @Test
  void anIdleConnectionThatTheServerClosedIsNotUsed() {
    answers.add(socket -> socket.end(Buffer.buffer(OK)));
    assertThat(relay.agent().call("a").body()).isEqualTo("ok");
    eventually().until(() -> closed.get() == 1);

    assertThat(callAnswered(OK).body()).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SSH-2.0-OpenSSH_9.2\r\n",
        "HTTP/1.1 two hundred\r\n\r\n",
        "HTTP/1.1 200 OK\r\ncontent-length: 2\r\ncontent-length: 3\r\n\r\nok",
        "HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\n\r\nframes"
      })
  void whatIsNotHttpFailsTheCall(String raw) {
    assertFailedAfterSending(callAnswered(raw), "broke before it answered");
  }

  @Test
  void aReplyThatComesBeforeTheRequestIsSentEndsItsConnection() {
    answers.add(socket -> socket.pause().write("HTTP/1.1 413 No\r\ncontent-length: 0\r\n\r\n"));
    Reply refused = relay.agent().call("a", "{\"text\":\"" + "x".repeat(16_000_000) + "\"}");

    assertThat(refused.status()).isEqualTo(413);
    assertThat(refused.body()).isEmpty();
    assertThat(callAnswered(OK).body()).isEqualTo("ok");
    assertThat(opened).hasValue(2);
  }
}
