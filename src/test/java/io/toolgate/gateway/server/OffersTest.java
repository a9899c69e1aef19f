package io.toolgate.gateway.server;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.json.JsonValue;
import io.toolgate.testing.Async;
import io.toolgate.testing.ManualClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a connection's tools are listed, and which of several listings counts. */
class OffersTest {
  private static final JsonValue OLD = JsonValue.of("{\"name\":\"a\",\"description\":\"old\"}");
  private static final JsonValue NEW = JsonValue.of("{\"name\":\"a\",\"description\":\"new\"}");
  private static final JsonValue OTHER = JsonValue.of("{\"name\":\"other\"}");
  private static final ConnectionKey ONE = new ConnectionKey("alice", "1", "");
  private static final ConnectionKey TWO = new ConnectionKey("alice", "2", "");

  private final ManualClock clock = new ManualClock("2026-01-01T00:00:00Z");
  private final List<Promise<List<JsonValue>>> asked = new ArrayList<>();
  private Offers offers = new Offers(Async.vertx(), clock, 1 << 20);

  @Test
  void aSlowerOlderListingChangesNothing() {
    Future<List<JsonValue>> older = lookUp(ONE, "a");
    offers.changed("1");
    pass(1);
    Future<List<JsonValue>> newer = lookUp(ONE, "a");

    asked.get(1).complete(List.of(NEW));
    assertThat(Async.join(newer)).containsExactly(NEW);
    asked.get(0).complete(List.of(OLD, OTHER));

    assertThat(Async.join(older)).containsExactly(NEW);
    assertThat(Async.join(lookUp(ONE, "other"))).isEmpty();
  }

  @Test
  void norDoesItUndoWhatAnAgentWasShownMeanwhile() {
    Future<List<JsonValue>> older = lookUp(ONE, "a");
    pass(1);
    offers.observe(ONE, List.of(NEW), true, clock.nanos());

    asked.get(0).complete(List.of(OLD));

    assertThat(Async.join(older)).containsExactly(NEW);
  }

  @Test
  void aListThatComesAgainIsNotBuiltAgain() {
    Offer first = offers.observe(ONE, List.of(OLD, OTHER), true, clock.nanos());

    assertThat(offers.observe(TWO, List.of(OLD, OTHER), true, clock.nanos())).isSameAs(first);
    assertThat(offers.observe(TWO, List.of(NEW, OTHER), true, clock.nanos()).definitions("a"))
        .containsExactly(NEW);
    assertThat(offers.observe(TWO, List.of(OLD, OTHER, NEW), true, clock.nanos()).definitions("a"))
        .containsExactly(OLD, NEW);
  }

  @Test
  void aSlowListIsRefreshedRarelyAndNoCallWaitsForThat() {
    long start = clock.nanos();
    pass(3);
    offers.observe(ONE, List.of(OLD), true, start);

    pass(590);
    assertThat(lookUp(ONE, "a").result()).containsExactly(OLD);
    assertThat(asked).isEmpty();
    pass(20);
    assertThat(lookUp(ONE, "a").result()).containsExactly(OLD);
    assertThat(lookUp(ONE, "a").result()).containsExactly(OLD);
    assertThat(asked).hasSize(1);

    asked.get(0).complete(List.of(NEW));
    eventually().until(() -> lookUp(ONE, "a").result().equals(List.of(NEW)));
  }

  @Test
  void anAnnouncedChangeMakesOnlyItsOwnSessionWait() {
    offers.observe(ONE, List.of(OLD), true, clock.nanos());
    offers.observe(TWO, List.of(OLD), true, clock.nanos());

    offers.changed("1");

    assertThat(lookUp(ONE, "a").isComplete()).isFalse();
    assertThat(lookUp(TWO, "a").result()).containsExactly(OLD);
  }

  @Test
  void pagesAddUp() {
    offers.observe(ONE, List.of(OLD), false, clock.nanos());
    offers.observe(ONE, List.of(OTHER), false, clock.nanos());

    assertThat(lookUp(ONE, "a").result()).containsExactly(OLD);
    assertThat(lookUp(ONE, "other").result()).containsExactly(OTHER);
    assertThat(lookUp(ONE, "on-no-page-so-far").isComplete()).isFalse();
  }

  @Test
  void equalListsAreKeptOnceAndOneThatDoesNotFitIsAskedForAgain() {
    offers = new Offers(Async.vertx(), clock, 300);
    offers.observe(ONE, List.of(OLD), true, clock.nanos());
    offers.observe(TWO, List.of(OLD), true, clock.nanos());
    assertThat(lookUp(ONE, "a").result()).containsExactly(OLD);

    offers.observe(TWO, List.of(NEW), true, clock.nanos());

    assertThat(lookUp(TWO, "a").result()).containsExactly(NEW);
    assertThat(lookUp(ONE, "a").isComplete()).isFalse();
  }

  private Future<List<JsonValue>> lookUp(ConnectionKey connection, String tool) {
    return offers
        .forTool(
            connection,
            tool,
            () -> {
              asked.add(Promise.promise());
              return asked.get(asked.size() - 1).future();
            })
        .map(offer -> offer.definitions(tool));
  }

  private void pass(int seconds) {
    clock.advance(Duration.ofSeconds(seconds));
  }
}
