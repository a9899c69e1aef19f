package io.toolgate.store;

import static io.toolgate.testing.Async.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.policy.Carried;
import io.toolgate.policy.Taint;
import io.toolgate.store.backend.Backend;
import io.toolgate.taint.StoredTaint;
import io.toolgate.taint.TaintDesk;
import io.toolgate.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What every store's taints must do. */
public abstract class TaintContract extends StoreContract {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final String ZOE = "login:zoë|1 x";

  private Taint taint(String label, String source) {
    return new Taint(label, "mail", source, clock.instant());
  }

  private void add(String identity, Duration ttl, Taint... taints) {
    join(store.taints().add(identity, List.of(taints), ttl));
  }

  @Test
  void aTaintIsSeenAtOnceByOtherReplicasAndOnlyForItsIdentity() {
    assertThat(join(store.taints().of(ZOE))).isEmpty();
    Taint untrusted = taint("untrusted", "re\"ad é");
    Taint secret = taint("private", "read");
    add(ZOE, HOUR, untrusted, secret);

    Instant until = clock.instant().plus(HOUR);
    assertThat(join(replica().taints().of(ZOE)))
        .containsExactly(
            new StoredTaint(ZOE, secret, until), new StoredTaint(ZOE, untrusted, until));
    assertThat(join(store.taints().of("login:zoë"))).isEmpty();
    assertThat(join(replica(namespace + "-other").taints().of(ZOE))).isEmpty();
  }

  @Test
  void eachTaintEndsInItsOwnTimeAndIsNeverShortened() {
    Taint first = taint("untrusted", "first");
    add(ZOE, HOUR, first, taint("private", "first"));
    clock.advance(Duration.ofMinutes(30));
    Taint second = taint("private", "second");
    add(ZOE, HOUR, second);
    add(ZOE, Duration.ofMinutes(1), taint("untrusted", "third"));

    clock.advance(Duration.ofMinutes(30).minusMillis(1));
    assertThat(join(store.taints().carriedBy(ZOE)).taints()).containsExactly(second, first);
    clock.advance(Duration.ofMillis(1));
    assertThat(join(store.taints().carriedBy(ZOE)).taints()).containsExactly(second);
    clock.advance(HOUR);
    assertThat(join(store.taints().list())).isEmpty();
    assertThat(join(store.taints().clear(ZOE))).isFalse();
  }

  @Test
  void aStepForwardEndsNoTaintAndOneSetMeanwhileOutlastsIt() {
    Taint before = taint("untrusted", "before");
    add(ZOE, HOUR, before);
    clock.step(Duration.ofDays(100));
    Taint during = taint("private", "during");
    add(ZOE, HOUR, during);
    assertThat(join(store.taints().carriedBy(ZOE)).taints()).containsExactly(during, before);
    clock.advance(SteadyClock.SETTLING);
    assertThat(join(store.taints().carriedBy(ZOE)).taints()).containsExactly(during);
  }

  @Test
  void racingCallsLoseNoneOfEachOthersTaints() {
    var next = new AtomicInteger();
    race(
        16,
        replica ->
            replica.taints().add(ZOE, List.of(taint("t" + next.getAndIncrement(), "read")), HOUR));

    assertThat(join(store.taints().of(ZOE))).hasSize(16);
  }

  @Test
  void ofTwoWhoClearAtOnceOnlyTheFirstIsToldThatTheyDid() {
    add(ZOE, HOUR, taint("untrusted", "read"));
    var overtaken = new TaintDesk(store.taints(), event -> store.taints().clear(ZOE).mapEmpty());

    assertThat(join(overtaken.clear(ZOE, "ann", null))).isEmpty();
    assertThat(join(store.taints().of(ZOE))).isEmpty();
  }

  @Test
  void theListHasTheLatestFirstAndClearingConcernsOneIdentity() {
    assertThat(join(store.taints().clear(ZOE))).isFalse();
    add("ann", HOUR, taint("untrusted", "read"));
    clock.advance(Duration.ofMinutes(1));
    add(ZOE, HOUR, taint("untrusted", "read"), taint("private", "read"));

    assertThat(join(replica().taints().list()))
        .extracting(StoredTaint::identity)
        .containsExactly(ZOE, ZOE, "ann");
    assertThat(race(4, replica -> replica.taints().clear(ZOE))).containsOnlyOnce(true);
    assertThat(join(store.taints().list()))
        .extracting(StoredTaint::identity)
        .containsExactly("ann");
  }

  @Test
  void aStoreThatCannotAnswerMakesTheCallerCarryAll() {
    Backend closed = replica();
    join(closed.close());

    assertThat(join(closed.taints().carriedBy(ZOE))).isEqualTo(Carried.UNKNOWN);
  }
}
