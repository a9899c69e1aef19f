package io.toolgate.json;

import static io.toolgate.testing.Async.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class ParsersTest {
  private final Parsers parsers = new Parsers();

  @Test
  void theKeysOfEarlierDocumentsAreForgotten() throws IOException {
    String longKey = "k".repeat(40_000);
    var first = new WeakReference<>(readKey(longKey));

    for (int i = 0; i * longKey.length() <= Parsers.BYTES_PER_FACTORY; i++) {
      readKey(i + longKey);
    }

    eventually()
        .until(
            () -> {
              System.gc();
              return first.get() == null;
            });
  }

  private String readKey(String key) throws IOException {
    try (JsonParser parser = parsers.open(("{\"" + key + "\":1}").getBytes(UTF_8))) {
      parser.nextToken();
      return parser.nextFieldName();
    }
  }
}
