package io.toolgate.audit;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.BooleanSupplier;

/** The writer's meters. They are touched once for each group, not for each record. */
final class AuditMetrics {
  private final MeterRegistry registry;
  final Counter writes;
  final Counter bytes;
  final Counter failures;
  final Counter coalesced;
  final Counter lost;

  AuditMetrics(MeterRegistry registry) {
    this.registry = registry;
    writes = counter("writes", "Groups of records handed to the operating system");
    bytes = counter("bytes", "Bytes written to the audit log");
    failures = counter("failures", "Times that the audit log became unwritable");
    coalesced = counter("coalesced", "Refusals and failed authentications that were only counted");
    lost = counter("lost", "Events that could not be recorded; none let a call go upstream");
  }

  private Counter counter(String name, String description) {
    return Counter.builder("toolgate.audit." + name).description(description).register(registry);
  }

  void watch(BooleanSupplier healthy, Backlog backlog) {
    Gauge.builder("toolgate.audit.healthy", () -> healthy.getAsBoolean() ? 1 : 0)
        .description("Whether the audit log can be written")
        .register(registry);
    Gauge.builder("toolgate.audit.backlog.bytes", backlog::bytes)
        .description("Estimated memory of the events that wait to be written")
        .register(registry);
  }
}
