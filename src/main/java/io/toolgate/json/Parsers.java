package io.toolgate.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes strict parsers. A Jackson factory remembers thousands of the keys that it has read, however
 * long they are, so each one serves only so many bytes. Turning that memory off would turn off the
 * fast parser too.
 */
final class Parsers {
  static final int BYTES_PER_FACTORY = 1024 * 1024;

  private final AtomicLong bytesServed = new AtomicLong();
  private volatile JsonFactory factory = newFactory();

  JsonParser open(byte[] bytes) throws IOException {
    JsonFactory current = factory;
    if (bytesServed.addAndGet(bytes.length) > BYTES_PER_FACTORY) {
      bytesServed.set(0);
      factory = newFactory();
    }
    return current.createParser(bytes);
  }

  private static JsonFactory newFactory() {
    return JsonFactory.builder()
        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
        .build();
  }
}
