package io.toolgate.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.toolgate.config.Settings;
import io.toolgate.config.Workspace;
import io.toolgate.memory.Pool;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdleConnectionsTest {
  @Test
  void silenceBeforeTheFirstByteCountsTowardsTheTimeout(@TempDir Path folder) throws Exception {
    Settings settings =
        Workspace.in(folder)
            .load(
                "read_timeout: 300ms\nservers: {a: {url: 'http://127.0.0.1:1', policy: all.yaml}}")
            .settings();
    var connections = new IdleConnections(settings, new Pool(1 << 20));
    var channel = new EmbeddedChannel();
    IdleConnections.Entry entry = connections.track(channel);
    Thread.sleep(settings.requestReadTimeout().toMillis() + 1);

    entry.leave();
    entry.beginHearing();
    channel.writeInbound(Unpooled.wrappedBuffer(new byte[] {'P'}));
    connections.closeIdle();

    assertThat(channel.isOpen()).isFalse();
  }
}
