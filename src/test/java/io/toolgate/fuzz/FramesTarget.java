package io.toolgate.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.toolgate.json.JsonText;
import io.toolgate.json.JsonValue;
import io.toolgate.upstream.bridge.Assembled;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A line from a bridged server is the same however it is split, and only its id is replaced. */
public final class FramesTarget {
  private static final JsonValue NEW_ID = JsonText.value("new");
  private static final int SPOOLED_ABOVE = 256 * 1024;

  private FramesTarget() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Assembled whole = Assembled.from(List.of(input.clone()), NEW_ID);
    for (List<byte[]> pieces : Splits.of(input)) {
      assertEquals(whole, Assembled.from(pieces, NEW_ID));
    }
    Map<?, ?> message = SecondParser.readIfStrictObject(input);
    if (message == null) {
      return;
    }
    check(message, whole);
    // The way through a temporary file is slow, so few inputs take it.
    if (input.length % 64 == 0) {
      String padding = " ".repeat(SPOOLED_ABOVE - input.length / 2);
      byte[] large = new String(input, UTF_8).replaceFirst("\\{", "{" + padding).getBytes(UTF_8);
      check(message, Assembled.from(Splits.pieces(large, 50_000), NEW_ID));
    }
  }

  private static void check(Map<?, ?> message, Assembled frame) {
    Map<Object, Object> expected = new LinkedHashMap<>(message);
    Object id = message.get("id");
    if (id instanceof String || id instanceof SecondParser.Numeral) {
      assertEquals(id, SecondParser.tree(frame.id()));
      expected.put("id", NEW_ID.asText());
    }
    assertTrue(frame.isIntact());
    assertEquals(expected, SecondParser.read(frame.sent().getBytes()));
    String line = frame.sent().toString(UTF_8);
    assertFalse(line.contains("\n") || line.contains("\r"), "a line break in a frame");
  }
}
