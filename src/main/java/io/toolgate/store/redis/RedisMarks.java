package io.toolgate.store.redis;

import io.toolgate.store.backend.Marks;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** Marks as Redis strings that expire. */
record RedisMarks(RedisSession redis) implements Marks {

  @Override
  public Future<Boolean> putIfAbsent(String key, String value, Duration ttl) {
    return redis
        .send(
            Request.cmd(Command.SET)
                .arg(redis.keys.mark(key))
                .arg(value)
                .arg("NX")
                .arg("PX")
                .arg(Math.max(1, ttl.toMillis())))
        .map(Objects::nonNull);
  }

  @Override
  public Future<Optional<String>> get(String key) {
    return redis
        .send(Request.cmd(Command.GET).arg(redis.keys.mark(key)))
        .map(value -> Optional.ofNullable(value).map(Response::toString));
  }
}
