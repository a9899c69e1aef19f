package io.toolgate.policy.read;

import io.toolgate.policy.Definition;
import io.toolgate.policy.Limit;
import io.toolgate.policy.Meter;
import io.toolgate.policy.Scope;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What makes two limits of one policy draw on the same tokens. */
record Bucket(String name, Scope scope, Duration window) {
  static Bucket of(Limit limit) {
    return new Bucket(limit.name(), limit.scope(), limit.window());
  }

  /**
   * Where one tool counts calls and another takes amounts from the same bucket, all its limits are
   * marked as spend: a store keeps spend durably, and must not keep one bucket in two places.
   */
  static Definition withSpendShared(Definition definition) {
    Set<Bucket> spent =
        definition
            .entries()
            .flatMap(entry -> entry.meters().stream())
            .map(Meter::limit)
            .filter(Limit::spend)
            .map(Bucket::of)
            .collect(Collectors.toSet());
    UnaryOperator<Meter> mark =
        meter ->
            spent.contains(of(meter.limit()))
                ? new Meter(asSpend(meter.limit()), meter.increment(), meter.amountFrom())
                : meter;
    return spent.isEmpty()
        ? definition
        : definition.map(entry -> entry.withMeters(entry.meters().stream().map(mark).toList()));
  }

  private static Limit asSpend(Limit limit) {
    return new Limit(
        limit.rule(),
        limit.name(),
        limit.scope(),
        limit.window(),
        limit.calendar(),
        limit.max(),
        limit.onDeny(),
        true);
  }
}
