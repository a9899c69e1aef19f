package io.toolgate.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.toolgate.upstream.http.Gunzipped;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A compressed reply ends or fails once, alike however it is split, and reads as in the JDK. */
public final class GzipTarget {
  private static final int MAGIC_BYTES = 3;
  private static final int HEADER_BYTES = 10;

  private GzipTarget() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    var out = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(out)) {
      gzip.write(input);
    }
    Buffer packed = Buffer.buffer(out.toByteArray());
    assertEquals(new Gunzipped(Buffer.buffer(input), List.of("ended")), decode(packed));
    // The input as the rest of a header, as compressed data, and as what follows a whole member.
    decode(
        packed
            .getBuffer(0, MAGIC_BYTES)
            .appendBytes(input)
            .appendBuffer(packed.getBuffer(HEADER_BYTES, packed.length())));
    decode(packed.getBuffer(0, HEADER_BYTES).appendBytes(input));
    decode(packed.copy().appendBytes(input));
  }

  private static Gunzipped decode(Buffer packed) {
    byte[] bytes = packed.getBytes();
    Gunzipped whole = Gunzipped.from(List.of(bytes));
    assertEquals(1, whole.outcomes().size());
    boolean ended = whole.outcomes().contains("ended");
    for (List<byte[]> pieces : Splits.of(bytes)) {
      Gunzipped split = Gunzipped.from(pieces);
      assertEquals(whole.outcomes(), split.outcomes());
      // How much of a damaged reply gets out before the damage is seen may differ.
      assertTrue(!ended || whole.bytes().equals(split.bytes()));
    }
    Buffer expected = ended ? readWithJdk(bytes) : null;
    assertTrue(expected == null || expected.equals(whole.bytes()));
    return whole;
  }

  /** Null if refused: the JDK also checks the header's checksum and the stated length. */
  private static @Nullable Buffer readWithJdk(byte[] bytes) {
    try (var in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      return Buffer.buffer(in.readAllBytes());
    } catch (IOException refused) {
      return null;
    }
  }
}
