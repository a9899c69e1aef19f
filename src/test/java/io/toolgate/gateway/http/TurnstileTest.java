package io.toolgate.gateway.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.toolgate.memory.Pool;
import io.toolgate.vertx.Contexts;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TurnstileTest {
  private static final int PER_TURN = 4;

  private final EmbeddedChannel loop = new EmbeddedChannel();
  private final List<String> admitted = new ArrayList<>();
  private Pool pool;
  private Turnstile turnstile;
  private long nanos;

  @Test
  void aNewSenderOvertakesABurst() {
    open(1 << 20);
    for (int i = 0; i < 100; i++) {
      arrive("greedy");
    }
    arrive("quiet");
    assertThat(admitted).isEmpty();

    loop.runPendingTasks();

    assertThat(admitted).startsWith("greedy", "quiet", "greedy").hasSize(101);
  }

  @Test
  void theLoopsOtherWorkComesBetweenTurns() {
    open(1 << 20);
    for (int i = 0; i < 3 * PER_TURN; i++) {
      arrive("greedy");
    }
    Contexts.schedule(loop.eventLoop(), 0, () -> admitted.add("other work"));

    loop.runPendingTasks();

    assertThat(admitted).hasSize(3 * PER_TURN + 1).element(PER_TURN).isEqualTo("other work");
    assertThat(pool.used()).isZero();
  }

  @Test
  void aBusyLoopGivesLongerTurns() {
    open(1 << 20);
    for (int i = 0; i < 10 * PER_TURN; i++) {
      arrive("greedy");
    }
    Contexts.schedule(loop.eventLoop(), 0, () -> admitted.add("other work"));
    nanos += 5 * Turnstile.PARTS_OF_A_ROUND * Turnstile.TURN_NANOS;

    loop.runPendingTasks();

    assertThat(admitted).element(5 * PER_TURN).isEqualTo("other work");
  }

  @Test
  void readingPausesAndTheFirstBytesArePassedOn() {
    open(1 << 20);
    EmbeddedChannel channel = arrive("ann");
    assertThat(channel.config().isAutoRead()).isFalse();
    assertThat(channel.inboundMessages()).isEmpty();
    assertThat(pool.used()).isPositive();

    loop.runPendingTasks();

    assertThat(channel.config().isAutoRead()).isTrue();
    assertThat(channel.<ByteBuf>readInbound().toString(ISO_8859_1)).isEqualTo(head("ann"));
  }

  @Test
  void withoutRoomToWaitTheEarliestGoInAtOnce() {
    open(16 * 1024);
    for (int i = 0; i < 50; i++) {
      arrive("agent" + i);
      assertThat(pool.used()).isLessThanOrEqualTo(pool.capacity());
    }
    assertThat(admitted).startsWith("agent0", "agent1").hasSizeBetween(42, 49);

    loop.runPendingTasks();

    assertThat(admitted).hasSize(50).doesNotHaveDuplicates();
  }

  @Test
  void aConnectionThatWasClosedMeanwhileIsNotSetUp() {
    open(1 << 20);
    arrive("gone").close().syncUninterruptibly();
    arrive("there");

    loop.runPendingTasks();

    assertThat(admitted).containsExactly("there");
    assertThat(pool.used()).isZero();
  }

  private void open(int bytes) {
    loop.freezeTime();
    pool = new Pool(bytes);
    turnstile = new Turnstile(loop.eventLoop(), pool.share("loop"), () -> nanos);
  }

  private EmbeddedChannel arrive(String token) {
    var channel = new EmbeddedChannel();
    turnstile.guard(
        channel,
        () -> {},
        () -> {
          admitted.add(token);
          nanos += Turnstile.TURN_NANOS / PER_TURN;
        });
    channel.writeInbound(Unpooled.copiedBuffer(head(token), ISO_8859_1));
    return channel;
  }

  private static String head(String token) {
    return "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + token + "\r\n\r\n";
  }
}
