package io.toolgate.admin;

import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where beans find the application. The admin port opens a moment before there is one. */
@Singleton
public final class Running {
  private volatile @Nullable AdminBackend backend;
  private volatile boolean stopping;

  void started(AdminBackend backend) {
    this.backend = backend;
  }

  void stopping() {
    stopping = true;
  }

  List<String> reasonsNotReady() {
    if (stopping) {
      return List.of("shutting down");
    }
    AdminBackend started = backend;
    return started == null ? List.of("starting") : started.reasonsNotReady();
  }
}
