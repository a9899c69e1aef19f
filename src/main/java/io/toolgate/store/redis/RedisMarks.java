package io.toolgate.store.redis;

import io.toolgate.store.backend.Marks;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.Optional;

/** Marks as Redis strings. */
final class RedisMarks implements Marks {
  private final RedisSession redis;
  private final Script script = Script.load("marks");

  RedisMarks(RedisSession redis) {
    this.redis = redis;
  }

  @Override
  public Future<Boolean> putIfAbsent(String key, String value, Duration ttl) {
    return redis
        .run(operation("put", key).text(value).number(ttl.toMillis()))
        .map(put -> put.toInteger() == 1);
  }

  @Override
  public Future<Optional<String>> get(String key) {
    return redis
        .run(operation("get", key))
        .map(found -> found.stream().findFirst().map(Response::toString));
  }

  private ScriptCall operation(String name, String key) {
    return new ScriptCall(script).key(redis.keys.mark(key)).text(name);
  }
}
