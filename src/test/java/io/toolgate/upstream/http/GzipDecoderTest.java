package io.toolgate.upstream.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.upstream.BodyStream;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class GzipDecoderTest {
  static Buffer gzip(byte[] plain) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Buffer.buffer(packed.toByteArray());
  }

  private static Gunzipped decode(Buffer packed, int chunkSize) {
    List<byte[]> pieces = new ArrayList<>();
    for (int at = 0; at < packed.length(); at += chunkSize) {
      pieces.add(packed.getBytes(at, Math.min(packed.length(), at + chunkSize)));
    }
    return Gunzipped.from(pieces);
  }

  @Property(seed = "1", tries = 200)
  void readsMembersHoweverTheyAreSplit(
      @ForAll byte[] first, @ForAll byte[] second, @ForAll @IntRange(min = 1, max = 99) int size) {
    assertThat(decode(gzip(first).appendBuffer(gzip(second)), size))
        .isEqualTo(new Gunzipped(Buffer.buffer(first).appendBytes(second), List.of("ended")));
  }

  @Test
  void skipsAFileName() {
    Buffer plain = gzip(new byte[] {7});
    Buffer named = plain.getBuffer(0, 10).setByte(3, (byte) 8).appendString("name\0");

    assertThat(decode(named.appendBuffer(plain.slice(10, plain.length())), 1).bytes().getBytes())
        .containsExactly(7);
  }

  @Test
  void failsWhereverItIsCutOrIfItsChecksumIsWrong() {
    Buffer packed = gzip(new byte[1000]);
    for (int length = 1; length < packed.length(); length++) {
      assertThat(decode(packed.getBuffer(0, length), 5).outcomes()).containsExactly("failed");
    }
    assertThat(decode(packed.setInt(packed.length() - 8, 1), 5).outcomes())
        .containsExactly("failed");
  }

  @Test
  void inflatesNoMoreThanTheReaderTakes() {
    BodyStream body = new BodyStream();
    List<String> requests = new ArrayList<>();

    new GzipDecoder(body, () -> requests.add("more"), () -> {}).decode(gzip(new byte[8 << 20]));

    assertThat(body.isFull()).isTrue();
    assertThat(requests).isEmpty();
    body.handler(chunk -> {}).resume();
    assertThat(requests).containsExactly("more");
  }
}
