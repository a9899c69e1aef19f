package io.toolgate.upstream.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Async;
import io.toolgate.testing.Certificates;
import io.toolgate.testing.Reply;
import io.toolgate.upstream.Relay;
import io.toolgate.upstream.UpstreamSpec;
import io.toolgate.upstream.UpstreamSpec.Transport;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

/** A server that ends TLS, and leaves its socket open for the other side to follow. */
class TlsClosingTest {
  private final Certificates certificates = Certificates.loopback();

  @Test
  void endsAReplyWithoutALength() throws Exception {
    answer("HTTP/1.1 200 OK\r\n\r\nall", reply -> assertThat(reply.body()).isEqualTo("all"));
  }

  @Test
  void cutsAnUnfinishedReply() throws Exception {
    answer(
        "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\npart",
        reply -> assertThat(reply.wasCut()).isTrue());
  }

  private void answer(String raw, Consumer<Reply> check) throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        Relay relay = relayTo(server.getLocalPort())) {
      server.setSoTimeout((int) Async.PATIENCE.toMillis());
      var reply = CompletableFuture.supplyAsync(() -> relay.agent().call("a"));
      try (Socket plain = server.accept()) {
        Socket tls = tlsContext().getSocketFactory().createSocket(plain, null, false);
        assertThat(tls.getInputStream().read(new byte[4096])).isPositive();
        tls.getOutputStream().write(raw.getBytes(ISO_8859_1));
        tls.shutdownOutput();

        check.accept(Async.join(reply));
      }
    }
  }

  private Relay relayTo(int port) {
    URI url = URI.create("https://127.0.0.1:" + port + "/mcp");
    var spec = new UpstreamSpec.Http(url, Map.of(), Transport.STREAMABLE, certificates.ca());
    return new Relay(new HttpUpstream(Async.vertx(), "test", spec));
  }

  private SSLContext tlsContext() throws Exception {
    var keys =
        new PemKeyCertOptions()
            .setCertPath(certificates.certificate().toString())
            .setKeyPath(certificates.key().toString());
    SSLContext context = SSLContext.getInstance("TLSv1.3");
    context.init(keys.getKeyManagerFactory(Async.vertx()).getKeyManagers(), null, null);
    return context;
  }
}
