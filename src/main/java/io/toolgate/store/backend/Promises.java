package io.toolgate.store.backend;

import io.vertx.core.Promise;
import io.vertx.core.impl.ContextInternal;

/** Hands results from a store's own threads back to the caller. */
public final class Promises {
  private Promises() {}

  /** A promise whose handlers run on the current Vert.x context, if there is one. */
  public static <T> Promise<T> forCaller() {
    ContextInternal caller = ContextInternal.current();
    return caller == null ? Promise.promise() : caller.promise();
  }
}
