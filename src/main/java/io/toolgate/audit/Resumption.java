package io.toolgate.audit;

import static java.nio.file.StandardOpenOption.WRITE;

import io.toolgate.audit.file.BackwardLines;
import io.toolgate.audit.file.Head;
import io.toolgate.audit.file.Segment;
import io.toolgate.audit.file.SlotHolder;
import io.toolgate.audit.file.WriterSlot;
import io.toolgate.crypto.Randomness;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Where a slot's chain goes on after a restart.
 *
 * @param tornBytes the length of an unfinished last line that was cut off. Its write never
 *     returned, so no call depended on it.
 */
record Resumption(Head head, long tornBytes) {
  private static final Logger LOG = Logger.getLogger(AuditLog.class);

  static Resumption of(Path folder, WriterSlot slot) throws IOException {
    Optional<String> writer = slot.lastHolder().map(SlotHolder::writer);
    List<Segment> segments = writer.isPresent() ? Segment.list(folder, writer.get()) : List.of();
    long tornBytes = 0;
    for (int i = segments.size() - 1; i >= 0; i--) {
      Segment segment = segments.get(i);
      byte[] last;
      long complete;
      try (var lines = new BackwardLines(segment.path(), Long.MAX_VALUE)) {
        complete = lines.completeBytes();
        last = lines.previous();
      }
      tornBytes += Files.size(segment.path()) - complete;
      if (last == null) {
        Files.delete(segment.path());
        continue;
      }
      Optional<Head> head = headOf(last, segment);
      if (head.isEmpty()) {
        LOG.warnf(
            "The last line of %s is damaged. It is left for `toolgate audit verify`, and a new chain begins.",
            segment.path());
        break;
      }
      try (FileChannel file = FileChannel.open(segment.path(), WRITE)) {
        file.truncate(complete);
      }
      return new Resumption(head.get(), tornBytes);
    }
    return new Resumption(Head.origin(Randomness.hex(4)), 0);
  }

  private static Optional<Head> headOf(byte[] line, Segment segment) throws IOException {
    AuditRecord record = AuditRecord.parse(line, segment.path());
    if (record == null
        || !record.writer().equals(segment.writer())
        || record.seq() < segment.firstSeq()) {
      return Optional.empty();
    }
    return Head.parse(record.writer() + ":" + record.seq() + ":" + record.json().text("hash"));
  }
}
