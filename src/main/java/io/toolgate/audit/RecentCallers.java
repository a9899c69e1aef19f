package io.toolgate.audit;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Who has called lately, for telling a name from a slip. */
public final class RecentCallers {
  private static final int RECENT_RECORDS = 500;
  private static final Duration RECENTLY = Duration.ofDays(1);

  private RecentCallers() {}

  /** Those of the newest records. This blocks. */
  public static Set<String> in(Path data) {
    return new LinkedHashSet<>(callers(data, AuditQuery.ALL, RECENT_RECORDS));
  }

  /** The same, and {@code wanted} if it called within a day. */
  public static Set<String> in(Path data, String wanted) {
    Set<String> names = new LinkedHashSet<>(in(data));
    if (!names.contains(wanted)) {
      // In a busy log the newest records span only seconds.
      AuditQuery own = AuditQuery.ALL.by(wanted).between(Instant.now().minus(RECENTLY), null);
      names.addAll(callers(data, own, 1));
    }
    return names;
  }

  private static List<String> callers(Path data, AuditQuery query, int records) {
    try {
      return AuditReader.ofData(data).newest(query, records).stream()
          .map(AuditRecord::identity)
          .filter(Objects::nonNull)
          .toList();
    } catch (AuditException unreadable) {
      return List.of();
    }
  }
}
