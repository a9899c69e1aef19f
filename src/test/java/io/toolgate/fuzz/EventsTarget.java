package io.toolgate.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.toolgate.mcp.SseDecoder;
import io.toolgate.mcp.SseEncoder;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * An event stream reads as its standard says however it is split, and no data escapes its event.
 */
public final class EventsTarget {
  private static final int MAX_FIELD_BYTES = 8192;

  private EventsTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    // As Latin-1 each byte is one character, so bytes that are not UTF-8 are compared too.
    String text = new String(input, ISO_8859_1);
    List<String> expected = readLineByLine(text);
    assertEquals(expected, decode(List.of(input)));
    for (List<byte[]> pieces : Splits.of(input)) {
      assertEquals(expected, decode(pieces));
    }
    assertEquals(
        List.of("event=message", "data=" + text.replace('\r', '\n')),
        decode(List.of(SseEncoder.event(input).getBytes())));
  }

  private static List<String> decode(List<byte[]> pieces) {
    List<String> seen = new ArrayList<>();
    var data = new ByteArrayOutputStream();
    var decoder =
        new SseDecoder(
            new SseDecoder.Listener() {
              @Override
              public void data(byte[] bytes, int offset, int length) {
                data.write(bytes, offset, length);
              }

              @Override
              public void field(String name, String value) {
                seen.add(name + "=" + value);
              }

              @Override
              public void dispatch() {
                seen.add("data=" + data.toString(ISO_8859_1));
                data.reset();
              }
            });
    pieces.forEach(decoder::feed);
    return seen;
  }

  /** Unlike the standard, the decoder also skips a byte-order mark that is cut short. */
  private static List<String> readLineByLine(String text) {
    String[] lines = text.replaceFirst("^\u00ef(\u00bb\u00bf?)?", "").split("\r\n|\r|\n", -1);
    List<String> seen = new ArrayList<>();
    List<String> data = new ArrayList<>();
    for (String line : Arrays.copyOf(lines, lines.length - 1)) {
      String[] field = line.split(": ?", 2);
      String value = field.length == 2 ? field[1] : "";
      if (line.isEmpty()) {
        seen.add("data=" + String.join("\n", data));
        data.clear();
      } else if (field[0].equals("data")) {
        data.add(value);
      } else if (Set.of("id", "event", "retry").contains(field[0])
          && value.length() <= MAX_FIELD_BYTES) {
        seen.add(field[0] + "=" + new String(value.getBytes(ISO_8859_1), UTF_8));
      }
    }
    return seen;
  }
}
