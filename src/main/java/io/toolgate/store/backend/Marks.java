package io.toolgate.store.backend;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.Optional;

/** Short texts that expire, such as who owns a task or that a token has been used. */
public interface Marks {

  /** True if the key was free, and now holds {@code value} for {@code ttl}. */
  Future<Boolean> putIfAbsent(String key, String value, Duration ttl);

  Future<Optional<String>> get(String key);
}
