package io.toolgate.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.toolgate.audit.AuditRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A line of the audit log is skipped, or has the fields that a second parser finds. */
public final class AuditTarget {
  private AuditTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    AuditRecord record;
    try {
      record = AuditRecord.parse(input, "log");
    } catch (IOException laterFormat) {
      assertTrue(laterFormat.getMessage().contains("log"));
      return;
    }
    Map<?, ?> expected = record == null ? null : SecondParser.readIfStrictObject(input);
    if (expected == null) {
      return;
    }
    assertEquals(expected, SecondParser.tree(record.json()));
    assertEquals(Instant.parse((String) expected.get("time")), record.time());
    checkText(expected.get("identity"), record.identity());
    checkText(expected.get("tool"), record.tool());
    checkText(expected.get("outcome"), record.outcome());
    checkText(expected.get("rule"), record.rule());
  }

  private static void checkText(@Nullable Object expected, @Nullable String read) {
    if (expected == null || expected instanceof String) {
      assertEquals(expected, read);
    }
  }
}
