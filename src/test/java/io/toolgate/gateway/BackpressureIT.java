package io.toolgate.gateway;

import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Json.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Messages;
import io.toolgate.testing.RawConnection;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.SharedGateway;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A result three times the size of the gateway's whole heap, to a reader that takes its time. */
class BackpressureIT {
  @RegisterExtension
  static final SharedGateway deployment =
      new SharedGateway().launched(launch -> launch.maxHeap("64m"));

  static final RecordingServer server = deployment.server("main", "default: allow");

  private static final int MEGABYTES = 200;
  private static final Buffer MEGABYTE = Buffer.buffer("~".repeat(1_000_000));

  @ParameterizedTest
  @ValueSource(strings = {"application/json", "text/event-stream"})
  void theServerIsPausedAndEveryByteArrives(String type) throws IOException {
    var sent = new AtomicInteger();
    boolean events = type.equals("text/event-stream");
    server.onTool(
        "export",
        (request, reply) -> {
          // The order in which the TypeScript SDK writes: the id comes last.
          reply
              .begin(type)
              .write((events ? "data: " : "") + quoted("{'result':{'content':[{'text':'"));
          while (sent.get() < MEGABYTES) {
            reply.write(MEGABYTE);
            sent.incrementAndGet();
          }
          reply.write(quoted("'}]},'jsonrpc':'2.0','id':1}") + (events ? "\n\n" : "")).end();
        });
    String call = Messages.call(1, "export", "{}");

    try (var reader = new RawConnection(deployment.gateway().mcp("main"))) {
      reader.beginPost("Connection: close", "Content-Length: " + call.length()).write(call);
      assertThat(reader.readHead()).startsWith("HTTP/1.1 200");

      var before = new AtomicInteger(-1);
      eventually()
          .pollInterval(Duration.ofMillis(500))
          .until(() -> before.getAndSet(sent.get()) == sent.get());
      // What has been sent by now sits in the kernel's socket buffers.
      assertThat(sent.get()).isLessThan(MEGABYTES / 2);
      assertThat(deployment.agent("main").call("other").text()).isEqualTo("ran other");

      assertThat(countPayload(reader.input())).isEqualTo(MEGABYTES * 1_000_000L);
    }
    assertThat(deployment.gateway().stderr()).doesNotContain("OutOfMemory");
  }

  private static long countPayload(InputStream in) throws IOException {
    long count = 0;
    byte[] block = new byte[1 << 16];
    for (int length = in.read(block); length >= 0; length = in.read(block)) {
      for (int i = 0; i < length; i++) {
        count += block[i] == '~' ? 1 : 0;
      }
    }
    return count;
  }
}
