package io.toolgate.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.limit.Draw;
import io.toolgate.limit.Take;
import io.vertx.redis.client.Request;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys and arguments of one run of a script, after those that the prelude reads. */
final class ScriptCall {
  private static final int DRAW_BYTES = 3 * Long.BYTES + 1;

  final Script script;
  private final List<String> keys = new ArrayList<>();
  private final Set<String> named = new LinkedHashSet<>();
  private final List<byte[]> arguments = new ArrayList<>();

  ScriptCall(Script script) {
    this.script = script;
  }

  ScriptCall key(String key) {
    keys.add(key);
    return this;
  }

  /** A key that the script names by itself. These come after those of {@code next_key}. */
  ScriptCall declare(String key) {
    named.add(key);
    return this;
  }

  ScriptCall text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  ScriptCall bytes(byte[] bytes) {
    arguments.add(bytes);
    return this;
  }

  ScriptCall number(long number) {
    return text(Long.toString(number));
  }

  /** What {@code next_draws} reads. */
  ScriptCall draws(RedisKeys names, List<Draw> draws) {
    number(draws.size());
    for (Draw draw : draws) {
      key(names.bucketPrefix() + draw.key().encode());
      // An amount past 2^53 could round down to the max in Lua, so it goes as a plain misfit.
      boolean never = draw.neverFits();
      arguments.add(
          ByteBuffer.allocate(DRAW_BYTES)
              .putLong(never ? 1 : draw.amount())
              .putLong(never ? 0 : draw.limit().max())
              .putLong(draw.limit().window().toMillis())
              .put((byte) (draw.limit().calendar() ? 1 : 0))
              .array());
    }
    return this;
  }

  /** Turns the two numbers of the script's {@code refusal} back into a value; null if all fit. */
  static Take.@Nullable Refused refusal(List<Draw> draws, int worst, long waitMillis) {
    return worst == 0
        ? null
        : new Take.Refused(
            draws.get(worst - 1), waitMillis < 0 ? null : Duration.ofMillis(waitMillis));
  }

  /** Completes a request that so far holds {@code EVAL} or {@code EVALSHA} and the script. */
  Request appendTo(Request request, RedisKeys names, List<String> times) {
    request.arg(2 + keys.size() + named.size()).arg(names.meta()).arg(names.lapses());
    keys.forEach(request::arg);
    named.forEach(request::arg);
    times.forEach(request::arg);
    arguments.forEach(request::arg);
    return request;
  }
}
