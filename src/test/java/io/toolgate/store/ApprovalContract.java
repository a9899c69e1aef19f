package io.toolgate.store;

import static io.toolgate.store.Samples.TIMEOUT;
import static io.toolgate.store.Samples.calls;
import static io.toolgate.store.Samples.draw;
import static io.toolgate.store.Samples.held;
import static io.toolgate.store.Samples.spend;
import static io.toolgate.testing.Async.join;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.approval.Approval;
import io.toolgate.approval.ApprovalEnding;
import io.toolgate.approval.ApprovalFilter;
import io.toolgate.approval.ApprovalPage;
import io.toolgate.approval.ApprovalSettings;
import io.toolgate.approval.ApprovalState;
import io.toolgate.approval.ApprovalStore;
import io.toolgate.approval.ApprovalStore.Bounds;
import io.toolgate.approval.ApprovalStore.Opening;
import io.toolgate.approval.Approvals;
import io.toolgate.approval.Claim;
import io.toolgate.approval.DecideResult;
import io.toolgate.approval.HeldCall;
import io.toolgate.approval.Verdict;
import io.toolgate.crypto.Randomness;
import io.toolgate.limit.BucketLevel;
import io.toolgate.limit.Draw;
import io.toolgate.limit.Take;
import io.toolgate.people.People;
import io.toolgate.store.backend.Backend;
import io.toolgate.testing.Async;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What every store's approvals must do. */
public abstract class ApprovalContract extends StoreContract {
  private static final Bounds ROOMY = new Bounds(100, 100);
  private static final Duration COOLDOWN = ofHours(2);

  private final HeldCall call = held("{\"amount\":12345678901234567890.10,\"to\":\"Zoë\"}");

  private static Future<Opening> open(Backend backend, HeldCall held, Bounds bounds) {
    return backend.approvals().open(Randomness.hex(8), held.stored(), TIMEOUT, COOLDOWN, bounds);
  }

  private Opening open(HeldCall held) {
    return join(open(store, held, ROOMY));
  }

  private String create(HeldCall held) {
    return ((Opening.Created) open(held)).approval().id();
  }

  private DecideResult decide(String id, Verdict verdict) {
    return join(store.approvals().decide(id, verdict, "ann", "checked"));
  }

  private String approved(HeldCall held) {
    String id = create(held);
    assertThat(decide(id, Verdict.APPROVE)).isInstanceOf(DecideResult.Decided.class);
    return id;
  }

  private Claim claim(String id, HeldCall held, Draw... draws) {
    return join(store.approvals().claim(id, held.stored().key(), held.terms(), List.of(draws)));
  }

  private Approval get(String id) {
    return join(store.approvals().get(id)).orElseThrow();
  }

  private List<String> list(@Nullable ApprovalState state, int max) {
    return join(store.approvals().list(state, null, max)).items().stream()
        .map(Approval::id)
        .toList();
  }

  @Test
  void aPeekAnswersAsOpeningWouldAndStoresNothing() {
    var one = new Bounds(1, 100);
    assertThat(join(store.approvals().peek(call.stored(), one))).isEmpty();
    assertThat(list(null, 10)).isEmpty();

    String id = create(held("{}"));
    HeldCall underNewRule = held("bot", "refund", "{}", "rule-2", List.of());
    assertThat(join(store.approvals().peek(held("{}").stored(), one)))
        .contains(new Opening.Joined(get(id)));
    assertThat(join(store.approvals().peek(call.stored(), one))).contains(new Opening.Full());
    assertThat(join(store.approvals().peek(underNewRule.stored(), one))).isEmpty();

    assertThat(decide(id, Verdict.REJECT)).isInstanceOf(DecideResult.Decided.class);
    assertThat(join(store.approvals().peek(underNewRule.stored(), one)))
        .contains(new Opening.Joined(get(id)));
  }

  @Test
  void aPendingApprovalIsThereForAnotherProcess() {
    HeldCall held =
        held("bot", "refund", "{\"n\":1e400}", "rule-1", List.of(Set.of("a", "b"), Set.of("c")));
    Approval created = ((Opening.Created) open(held)).approval();
    assertThat(created)
        .isEqualTo(
            new Approval(
                created.id(),
                held.stored(),
                ApprovalState.PENDING,
                clock.instant(),
                clock.instant().plus(TIMEOUT),
                null,
                null));
    join(store.close());
    ApprovalStore next = replica().approvals();
    assertThat(join(next.get(created.id()))).contains(created);
    assertThat(join(next.pendingIds())).containsExactly(created.id());
    assertThat(join(replica(namespace + "-other").approvals().get(created.id()))).isEmpty();
  }

  @Test
  void racingRepeatsJoinOneApproval() {
    List<Opening> openings = race(16, replica -> open(replica, call, ROOMY));
    Approval only = get(list(null, 100).get(0));
    assertThat(openings)
        .containsOnly(new Opening.Created(only), new Opening.Joined(only))
        .containsOnlyOnce(new Opening.Created(only));
  }

  @Test
  void ofRacingApproversOneDecides() {
    String id = create(call);
    AtomicInteger turn = new AtomicInteger();
    List<DecideResult> results =
        race(
            8,
            replica ->
                replica
                    .approvals()
                    .decide(
                        id,
                        turn.incrementAndGet() % 2 == 0 ? Verdict.APPROVE : Verdict.REJECT,
                        Thread.currentThread().getName(),
                        ""));
    DecideResult winner = new DecideResult.Decided(get(id));
    assertThat(results)
        .containsOnly(winner, new DecideResult.Conflict(get(id)))
        .containsOnlyOnce(winner);
  }

  @Test
  void ofRacingClaimsOneRunsAndPays() {
    String id = approved(call);
    Draw draw = draw(spend("cap", 1_000, ofDays(1)), 7);
    List<Claim> claims =
        race(
            16,
            replica ->
                replica.approvals().claim(id, call.stored().key(), call.terms(), List.of(draw)));
    assertThat(claims).filteredOn(Claim.Claimed.class::isInstance).hasSize(1);
    assertThat(claims).filteredOn(Claim.AlreadyRun.class::isInstance).hasSize(15);
    assertThat(join(store.buckets().levels(10))).extracting(BucketLevel::used).containsExactly(7L);
    assertThat(get(id).state()).isEqualTo(ApprovalState.USED);
    assertThat(open(call)).isInstanceOf(Opening.Created.class);
  }

  @Test
  void onlyAnApprovedApprovalOfTheSameCallCanBeClaimed() {
    String id = create(call);
    assertThat(claim(id, call)).isEqualTo(new Claim.Voided());
    decide(id, Verdict.APPROVE);
    assertThat(get(id).ruling()).isEqualTo(new Approval.Ruling("ann", "checked", clock.instant()));
    assertThat(claim(id, held("{\"amount\":1}"))).isEqualTo(new Claim.Voided());
    assertThat(claim("unknown", call)).isEqualTo(new Claim.Voided());
    assertThat(decide("unknown", Verdict.APPROVE)).isEqualTo(new DecideResult.NotFound());
    assertThat(claim(id, call)).isInstanceOf(Claim.Claimed.class);
  }

  @Test
  void aLimitRefusesTheClaimAndKeepsTheApproval() {
    String id = approved(call);
    Draw minute = draw(calls("a", 1, ofMinutes(1)));
    Draw day = draw(calls("b", 1, ofDays(1)));
    join(store.buckets().take(List.of(minute)));
    assertThat(claim(id, call, day, minute))
        .isEqualTo(new Claim.Limited(new Take.Refused(minute, ofMinutes(1))));
    clock.advance(ofMinutes(1));
    assertThat(claim(id, call, day, minute))
        .isEqualTo(new Claim.Claimed(new Take.Granted(List.of(day, minute), clock.millis())));
  }

  @Test
  void pendingAndUnusedApprovalsExpire() {
    HeldCall other = held("{}");
    String pending = create(call);
    String unused = approved(other);
    clock.advance(TIMEOUT);
    assertThat(decide(pending, Verdict.APPROVE)).isEqualTo(new DecideResult.Conflict(get(pending)));
    assertThat(claim(unused, other)).isEqualTo(new Claim.Voided());
    assertThat(list(ApprovalState.EXPIRED, 10)).containsExactlyInAnyOrder(pending, unused);
    assertThat(join(store.approvals().pendingIds())).isEmpty();
    assertThat(open(other)).isInstanceOf(Opening.Created.class);
    clock.advance(ApprovalStore.RETENTION);
    assertThat(join(store.approvals().get(pending))).isEmpty();
  }

  @Test
  void otherTermsVoidAnApproval() {
    HeldCall edited = held("bot", "refund", "{}", "rule-2", List.of());
    String first = approved(held("{}"));
    assertThat(claim(first, edited)).isEqualTo(new Claim.Voided());
    assertThat(claim(first, held("{}"))).isEqualTo(new Claim.Voided());
    String second = approved(held("{}"));
    String third = create(edited);
    assertThat(get(second).state()).isEqualTo(ApprovalState.VOID);
    assertThat(open(edited)).isEqualTo(new Opening.Joined(get(third)));
  }

  @Test
  void aRejectionAnswersRepeatsUntilItsCooldownEnds() {
    String id = create(call);
    decide(id, Verdict.REJECT);
    clock.advance(COOLDOWN.minusMillis(1));
    assertThat(get(id).state()).isEqualTo(ApprovalState.REJECTED);
    assertThat(open(call)).isEqualTo(new Opening.Joined(get(id)));
    assertThat(claim(id, call)).isEqualTo(new Claim.Voided());
    clock.advance(ofMillis(1));
    assertThat(open(call)).isInstanceOf(Opening.Created.class);
  }

  @Test
  void pendingApprovalsAreBoundedPerIdentityAndInAll() {
    Bounds bounds = new Bounds(3, 4);
    AtomicInteger number = new AtomicInteger();
    List<Opening> openings =
        race(
            12, replica -> open(replica, held("{\"n\":" + number.incrementAndGet() + "}"), bounds));
    assertThat(openings).filteredOn(Opening.Created.class::isInstance).hasSize(3);
    assertThat(join(open(store, held("second", "refund", "{}", "r", List.of()), bounds)))
        .isInstanceOf(Opening.Created.class);
    assertThat(join(open(store, held("third", "refund", "{}", "r", List.of()), bounds)))
        .isEqualTo(new Opening.Full());
    decide(
        openings.stream()
            .filter(Opening.Created.class::isInstance)
            .map(opening -> ((Opening.Created) opening).approval().id())
            .findFirst()
            .orElseThrow(),
        Verdict.REJECT);
    assertThat(join(open(store, call, bounds))).isInstanceOf(Opening.Created.class);
  }

  @Test
  void voidingAnIdentitySparesOthersAndWhatIsFinal() {
    String pending = create(held("{\"n\":1}"));
    String unused = approved(held("{\"n\":2}"));
    String used = approved(call);
    claim(used, call);
    String others = create(held("other", "refund", "{}", "r", List.of()));
    assertThat(join(store.approvals().voidAll("bot"))).containsExactlyInAnyOrder(pending, unused);
    assertThat(list(ApprovalState.VOID, 10)).containsExactlyInAnyOrder(pending, unused);
    assertThat(join(store.approvals().voidOne(used, ApprovalEnding.UNRECORDED))).isFalse();
    assertThat(join(store.approvals().voidOne(others, ApprovalEnding.UNRECORDED))).isTrue();
  }

  @Test
  void anApprovalKeepsWhyItIsVoidOrWhatBecameOfItsCall() {
    String used = approved(call);
    join(store.approvals().end(used, ApprovalEnding.ANSWERED));
    assertThat(get(used).ending()).as("before it is used").isNull();
    claim(used, call);
    join(store.approvals().end(used, ApprovalEnding.NOT_SENT));
    String replaced = create(call);
    String blocked =
        create(held("bot", "refund", call.stored().arguments().toString(), "new", List.of()));
    join(store.approvals().voidAll("bot"));
    String unrecorded = create(call);
    join(store.approvals().voidOne(unrecorded, ApprovalEnding.UNRECORDED));
    join(store.approvals().voidOne(unrecorded, ApprovalEnding.BLOCKED));

    assertThat(List.of(used, replaced, blocked, unrecorded))
        .extracting(id -> get(id).ending())
        .containsExactly(
            ApprovalEnding.NOT_SENT,
            ApprovalEnding.TERMS_CHANGED,
            ApprovalEnding.BLOCKED,
            ApprovalEnding.UNRECORDED);
  }

  @Test
  void aFilterAppliesBeforeThePageIsCut() {
    String rejected = create(call);
    decide(rejected, Verdict.REJECT);
    clock.advance(ofSeconds(1));
    String mail = create(held("bot", "mail'é", "{}", "r", List.of()));
    clock.advance(ofSeconds(1));
    String others = create(held("other", "refund", "{}", "r", List.of()));

    assertThat(only(new ApprovalFilter(null, ApprovalState.PENDING, null, null, null)))
        .containsExactly(rejected);
    assertThat(only(new ApprovalFilter(null, null, null, "shop", "mail'é"))).containsExactly(mail);
    assertThat(only(new ApprovalFilter(ApprovalState.PENDING, null, "other", null, null)))
        .containsExactly(others);
    assertThat(only(new ApprovalFilter(null, null, null, "sho", null))).isEmpty();
  }

  private List<String> only(ApprovalFilter filter) {
    ApprovalPage page = join(store.approvals().find(filter, null, 1));
    assertThat(page.more()).isFalse();
    return page.items().stream().map(Approval::id).toList();
  }

  @Test
  void openApprovalsAreListedOldestFirstAndOthersNewestFirst() {
    List<String> ids = new ArrayList<>();
    for (int n = 0; n < 4; n++) {
      ids.add(create(held("{\"n\":" + n + "}")));
      clock.advance(ofSeconds(1));
    }
    decide(ids.get(1), Verdict.REJECT);
    assertThat(list(ApprovalState.PENDING, 2)).containsExactly(ids.get(0), ids.get(2));
    assertThat(list(null, 3)).containsExactly(ids.get(3), ids.get(2), ids.get(1));
    assertThat(list(ApprovalState.APPROVED, 3)).isEmpty();
  }

  /** Two share each millisecond, and together they fill several pages. */
  private List<String> createLarge(int count) {
    List<String> ids = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      clock.advance(Duration.ofMillis(n % 2));
      ids.add(create(held("{\"n\":" + n + ",\"text\":\"" + "x".repeat(220_000) + "\"}")));
    }
    return ids;
  }

  @Test
  void pagesAreBoundedAndReachEveryApprovalOnce() {
    List<String> ids = createLarge(12);
    for (ApprovalState state : Arrays.asList(ApprovalState.PENDING, null)) {
      List<Approval> seen = new ArrayList<>();
      List<Integer> sizes = new ArrayList<>();
      ApprovalPage.Cursor after = null;
      do {
        ApprovalPage page = join(store.approvals().list(state, after, 100));
        seen.addAll(page.items());
        sizes.add(page.items().size());
        after = page.next();
      } while (after != null);
      assertThat(sizes).containsExactly(5, 5, 2);
      assertThat(seen.stream().map(Approval::id)).containsExactlyInAnyOrderElementsOf(ids);
      assertThat(seen.stream().map(Approval::createdAt).toList())
          .isSortedAccordingTo(
              state == null ? Comparator.reverseOrder() : Comparator.naturalOrder());
    }
    assertThat(join(store.approvals().list(null, null, 1)).more()).isTrue();
  }

  @Test
  void aChangedRuleVoidsItsApprovalsOnEveryPage() {
    List<String> ids = createLarge(12);
    ids.subList(0, 6).forEach(id -> decide(id, Verdict.APPROVE));
    String spared = create(call);
    var approvals =
        new Approvals(
            Async.vertx(),
            store.approvals(),
            new People(store.people(), System::nanoTime),
            ApprovalSettings::defaults,
            event -> Future.succeededFuture(),
            new SimpleMeterRegistry());
    assertThat(join(approvals.voidOutdated(stored -> !stored.key().equals(call.stored().key()))))
        .isEqualTo(12);
    assertThat(ids).allMatch(id -> get(id).state() == ApprovalState.VOID);
    assertThat(list(ApprovalState.PENDING, 100)).containsExactly(spared);
  }

  @Test
  void aShortStepBackNeitherRevivesNorEndsAnApproval() {
    String expired = approved(held("{}"));
    clock.advance(TIMEOUT);
    String before = create(call);
    clock.step(Duration.ofDays(-100));
    assertThat(get(expired).state()).isEqualTo(ApprovalState.EXPIRED);
    String during = create(held("{\"n\":1}"));
    clock.step(Duration.ofDays(100));
    assertThat(list(ApprovalState.PENDING, 10)).containsExactlyInAnyOrder(before, during);
  }
}
