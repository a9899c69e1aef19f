package io.toolgate.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class EventStreamTest {
  @Example
  void readsEveryLineEndInPiecesOfEverySize() {
    String stream =
        """
        \uFEFFid: 1
        data:

        : comment
        event:message
        data: é😀
        data:  two
        data
        unknown: x
        retry: 5

        data: never finished
        """;

    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      byte[] bytes = stream.replace("\n", lineEnd).getBytes(UTF_8);
      for (int piece = 1; piece <= bytes.length; piece++) {
        assertThat(decode(bytes, piece))
            .containsExactly("id=1", "data=", "event=message", "retry=5", "data=é😀\n two\n");
      }
    }
  }

  @Example
  void dropsAnOverlongFieldButNotLongData() {
    String longText = "x".repeat(100_000);
    byte[] bytes = "id: %s\ndata: %s\n\n".formatted(longText, longText).getBytes(UTF_8);

    assertThat(decode(bytes, 1000)).containsExactly("data=" + longText);
  }

  @Property(seed = "1", tries = 500)
  void noMessageCanEndItsEventOrAddAField(
      @ForAll @Chars({'i', 'd', ':', ' ', '\n', '\r', '€'}) @StringLength(max = 20) String message,
      @ForAll @IntRange(min = 1, max = 9) int piece) {
    byte[] event = SseEncoder.event(message.getBytes(UTF_8)).getBytes();

    assertThat(decode(event, piece))
        .containsExactly("event=message", "data=" + message.replace('\r', '\n'));
  }

  private static List<String> decode(byte[] stream, int piece) {
    var seen = new Collector();
    var decoder = new SseDecoder(seen);
    for (int at = 0; at < stream.length; at += piece) {
      decoder.feed(Arrays.copyOfRange(stream, at, Math.min(stream.length, at + piece)));
    }
    return seen.fields;
  }

  private static final class Collector implements SseDecoder.Listener {
    private final List<String> fields = new ArrayList<>();
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();

    @Override
    public void data(byte[] bytes, int offset, int length) {
      data.write(bytes, offset, length);
    }

    @Override
    public void field(String name, String value) {
      fields.add(name + "=" + value);
    }

    @Override
    public void dispatch() {
      fields.add("data=" + data.toString(UTF_8));
      data.reset();
    }
  }
}
