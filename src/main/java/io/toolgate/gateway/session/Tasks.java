package io.toolgate.gateway.session;

import io.toolgate.crypto.Digests;
import io.toolgate.store.StateStore;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Optional;

/** Remembers whose call made each task. Task ids themselves pass unchanged. */
public final class Tasks {
  private static final Duration LIFETIME = Duration.ofDays(7);

  private final StateStore store;

  public Tasks(StateStore store) {
    this.store = store;
  }

  public Future<Void> bind(Owner owner, String taskId) {
    return store.putIfAbsent(key(owner, taskId), "owned", LIFETIME).mapEmpty();
  }

  public Future<Boolean> belongsTo(Owner owner, String taskId) {
    return store.get(key(owner, taskId)).map(Optional::isPresent);
  }

  private static String key(Owner owner, String taskId) {
    return "task:" + Digests.sha256Hex(owner.key() + taskId);
  }
}
