package io.toolgate.store;

import io.toolgate.crypto.Randomness;
import io.toolgate.store.backend.Backend;
import io.toolgate.testing.Async;
import io.toolgate.testing.ManualClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the contracts share: a clock, a fresh namespace, and the closing of what they open. */
abstract class StoreContract {
  final ManualClock clock = new ManualClock("2027-01-04T10:20:30.250Z");
  final String namespace = Randomness.hex(6);
  private final List<Backend> opened = new ArrayList<>();
  Backend store;

  protected abstract StoreFixture fixture();

  @BeforeEach
  void openStore() {
    store = replica();
  }

  @AfterEach
  void closeStores() {
    opened.forEach(backend -> Async.join(backend.close()));
  }

  Backend replica() {
    return replica(namespace);
  }

  Backend replica(String otherNamespace) {
    Backend backend = fixture().open(otherNamespace, clock);
    opened.add(backend);
    return backend;
  }

  /** Starts all attempts at once, each on a thread of its own, spread over two replicas. */
  <T> List<T> race(int attempts, Function<Backend, Future<T>> attempt) {
    List<Backend> replicas = List.of(store, replica());
    CompletableFuture<Void> go = new CompletableFuture<>();
    List<Future<T>> results = new ArrayList<>();
    for (int i = 0; i < attempts; i++) {
      Backend replica = replicas.get(i % 2);
      Promise<T> result = Promise.promise();
      results.add(result.future());
      new Thread(
              () -> {
                go.join();
                attempt.apply(replica).onComplete(result);
              })
          .start();
    }
    go.complete(null);
    return results.stream().map(Async::join).toList();
  }
}
