package io.toolgate.audit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.toolgate.audit.file.Segment;
import io.toolgate.audit.file.SlotHolder;
import io.toolgate.audit.file.WriterSlot;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Picks the files that are due for deletion. */
final class Retention {
  /**
   * The oldest files of one chain.
   *
   * @param keptFrom the first record that stays; 0 if the whole chain goes
   */
  record Removal(String writer, List<Segment> segments, long keptFrom) {}

  private Retention() {}

  /**
   * A writer trims its own chain. Any writer removes a chain that was abandoned long enough ago.
   */
  static List<Removal> due(AuditSettings settings, String writer, long nowMillis)
      throws IOException {
    long expiry = nowMillis - settings.maxAge().toMillis();
    List<Removal> removals = new ArrayList<>();
    for (List<Segment> chain :
        Segment.list(settings.folder()).stream().collect(groupingBy(Segment::writer)).values()) {
      Segment newest = chain.get(chain.size() - 1);
      if (newest.writer().equals(writer)) {
        int excess = excess(chain, settings.maxTotalBytes(), expiry);
        if (excess > 0) {
          removals.add(new Removal(writer, chain.subList(0, excess), chain.get(excess).firstSeq()));
        }
      } else if (modified(newest) < expiry && !running(settings).contains(newest.writer())) {
        removals.add(new Removal(newest.writer(), chain, 0));
      }
    }
    return removals;
  }

  /** How many of the oldest files must go. The one being written never does. */
  private static int excess(List<Segment> chain, long maxBytes, long expiry) throws IOException {
    long total = 0;
    for (Segment segment : chain) {
      total += Files.size(segment.path());
    }
    int excess = 0;
    while (excess < chain.size() - 1
        && (total > maxBytes || modified(chain.get(excess)) < expiry)) {
      total -= Files.size(chain.get(excess++).path());
    }
    return excess;
  }

  private static long modified(Segment segment) throws IOException {
    return Files.getLastModifiedTime(segment.path()).toMillis();
  }

  private static Set<String> running(AuditSettings settings) throws IOException {
    return WriterSlot.running(settings.folder()).stream().map(SlotHolder::writer).collect(toSet());
  }
}
