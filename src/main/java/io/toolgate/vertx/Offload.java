package io.toolgate.vertx;

import io.vertx.core.Future;
import java.util.concurrent.Callable;

/** Keeps work on a large input off the event loop, for code that does not know whose it is. */
public interface Offload {
  <T> Future<T> compute(int inputBytes, Callable<T> work);
}
