package io.toolgate.upstream.http;

import io.toolgate.upstream.BodyStream;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What the reader of a compressed reply gets, for tests in other packages too.
 *
 * @param outcomes each {@code ended} and {@code failed} that it was told
 */
public record Gunzipped(Buffer bytes, List<String> outcomes) {
  public static Gunzipped from(List<byte[]> pieces) {
    var decoded = new Gunzipped(Buffer.buffer(), new ArrayList<>());
    BodyStream body =
        new BodyStream()
            .handler(decoded.bytes()::appendBytes)
            .endHandler(end -> decoded.outcomes().add("ended"))
            .exceptionHandler(cause -> decoded.outcomes().add("failed"))
            .resume();
    var decoder = new GzipDecoder(body, () -> {}, () -> {});
    pieces.forEach(piece -> decoder.decode(Buffer.buffer(piece)));
    decoder.end();
    return decoded;
  }
}
