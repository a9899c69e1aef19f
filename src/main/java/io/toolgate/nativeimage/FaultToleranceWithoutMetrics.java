package io.toolgate.nativeimage;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import io.smallrye.faulttolerance.core.metrics.MeteredOperation;
import io.smallrye.faulttolerance.core.metrics.MetricsProvider;
import io.smallrye.faulttolerance.core.metrics.MetricsRecorder;

/** The library's own metrics are off, but choosing them mentions OpenTelemetry, which is absent. */
@TargetClass(className = "io.smallrye.faulttolerance.standalone.LazyDependencies")
final class FaultToleranceWithoutMetrics {
  @Substitute
  public MetricsProvider metricsProvider() {
    return new None();
  }

  static final class None implements MetricsProvider {
    @Override
    public boolean isEnabled() {
      return false;
    }

    @Override
    public MetricsRecorder create(MeteredOperation operation) {
      return MetricsRecorder.NOOP;
    }
  }
}
