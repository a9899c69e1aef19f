package io.toolgate.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** A plain socket, for HTTP that no client library would send or read so slowly. */
public final class RawConnection implements AutoCloseable {
  private final Socket socket = new Socket();
  private final URI endpoint;

  public RawConnection(URI endpoint) throws IOException {
    this.endpoint = endpoint;
    socket.setReceiveBufferSize(64 * 1024);
    socket.setSoTimeout((int) Async.PATIENCE.toMillis());
    socket.connect(new InetSocketAddress(endpoint.getHost(), endpoint.getPort()));
  }

  /** Sends the head of a JSON POST with these further header lines. */
  public RawConnection beginPost(String... headers) throws IOException {
    return write(
        "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n%s\r\n\r\n"
            .formatted(endpoint.getPath(), endpoint.getAuthority(), String.join("\r\n", headers)));
  }

  public RawConnection write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return this;
  }

  /** Reads up to and including this text, or to the end of the connection. */
  public String readThrough(String end) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end, Math.max(0, text.length() - end.length())) < 0) {
      int next = input().read();
      if (next < 0) {
        break;
      }
      text.append((char) next);
    }
    return text.toString();
  }

  /** The status line and headers. */
  public String readHead() throws IOException {
    return readThrough("\r\n\r\n");
  }

  public InputStream input() throws IOException {
    return socket.getInputStream();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
