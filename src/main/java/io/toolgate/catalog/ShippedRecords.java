package io.toolgate.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.json.JsonValue;
import io.toolgate.risk.server.RecordJson;
import io.toolgate.risk.server.ServerRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The records that every catalogue starts with. */
final class ShippedRecords {
  private static final String RESOURCE = "/toolgate/catalog/shipped.jsonl";

  private ShippedRecords() {}

  static List<ServerRecord> load() {
    try (InputStream in = ShippedRecords.class.getResourceAsStream(RESOURCE)) {
      String lines = new String(Objects.requireNonNull(in, RESOURCE).readAllBytes(), UTF_8);
      return lines.lines().map(JsonValue::of).map(RecordJson::read).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
