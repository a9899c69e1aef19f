package io.toolgate.approval;

import static io.toolgate.store.Samples.TIMEOUT;
import static io.toolgate.store.Samples.held;
import static io.toolgate.testing.Async.eventually;
import static io.toolgate.testing.Async.join;
import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.toolgate.approval.WaitingRoom.Seat;
import io.toolgate.audit.ApprovalEvent;
import io.toolgate.audit.AuditEvent;
import io.toolgate.json.JsonValue;
import io.toolgate.limit.StoreUnavailableException;
import io.toolgate.people.People;
import io.toolgate.store.backend.Backend;
import io.toolgate.store.backend.StoreHealth;
import io.toolgate.store.local.LocalBackend;
import io.toolgate.testing.Async;
import io.toolgate.testing.Json;
import io.toolgate.testing.ManualClock;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApprovalsTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Approver ANN = new Approver("ann", Set.of("finance"), false);

  @TempDir Path data;
  private final ManualClock clock = new ManualClock("2027-01-04T10:00:00Z");
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final List<AuditEvent> audit = new CopyOnWriteArrayList<>();
  private final List<Approval> announced = new CopyOnWriteArrayList<>();
  private final HeldCall call = held("{\"amount\":600,\"to\":\"x\"}");
  private ApprovalSettings settings = ApprovalSettings.defaults();
  private Future<Void> auditResult = succeededFuture();
  private Backend store;
  private Approvals here;
  private Approvals elsewhere;

  @BeforeEach
  void open() {
    store = LocalBackend.open(data, "default", clock, new StoreHealth("local", meters), meters);
    here = service();
    elsewhere = service();
  }

  @AfterEach
  void close() {
    here.drain();
    elsewhere.drain();
    join(store.close());
  }

  private Approvals service() {
    Approvals approvals =
        new Approvals(
            Async.vertx(),
            store.approvals(),
            new People(store.people(), System::nanoTime),
            () -> settings,
            event -> {
              audit.add(event);
              return auditResult;
            },
            meters);
    approvals.onOpened(announced::add);
    return approvals;
  }

  private Seat await(HeldCall held, Duration wait) {
    return here.await(held.stored(), held.hold().timeout(), wait);
  }

  private static String id(Seat seat) {
    return join(seat.opened()).id();
  }

  private static ApprovalState state(Resolution resolution) {
    return ((Resolution.Reached) resolution).state();
  }

  private Resolution ask(HeldCall held) {
    return join(await(held, Duration.ZERO).resolution());
  }

  private double waiting() {
    return meters.get("toolgate.approvals.waiting").gauge().value();
  }

  @Test
  void aDecisionMadeElsewhereEndsTheWaitAndEveryStepIsRecorded() {
    Seat seat = await(call, LONG);
    String id = id(seat);
    assertThat(waiting()).isEqualTo(1);
    join(elsewhere.decide(id, ANN, Verdict.APPROVE, " checked "));
    assertThat(state(join(seat.resolution()))).isEqualTo(ApprovalState.APPROVED);
    assertThat(join(here.claim(id, call.stored(), List.of()))).isInstanceOf(Claim.Claimed.class);
    assertThat(waiting()).isZero();
    eventually()
        .untilAsserted(
            () ->
                assertThat(audit)
                    .containsExactly(
                        new ApprovalEvent(
                            id,
                            "requested",
                            "bot",
                            "shop",
                            "refund",
                            null,
                            "refund needs approval."),
                        new ApprovalEvent(
                            id, "approved", "bot", "shop", "refund", "ann", "checked"),
                        new ApprovalEvent(id, "used", "bot", "shop", "refund", null, null)));
    assertThat(meters.counter("toolgate.approvals", "event", "used").count()).isEqualTo(1);
  }

  @Test
  void anUndecidedWaitEndsPendingAndTheRepeatFindsItApproved() {
    Resolution.Reached pending =
        (Resolution.Reached) join(await(call, Duration.ofMillis(20)).resolution());
    assertThat(pending.state()).isEqualTo(ApprovalState.PENDING);
    join(here.decide(pending.approval().id(), ANN, Verdict.APPROVE, null));
    assertThat(state(ask(call))).isEqualTo(ApprovalState.APPROVED);
    assertThat(announced).hasSize(1);
  }

  @Test
  void theSameCallIsRecognisedHoweverItIsSpelled() {
    HeldCall respelled =
        new HeldCall(
            "bot",
            "shop",
            "refund",
            JsonValue.of(
                Json.quoted(
                    "{'_meta':{'progressToken':1},'arguments':{'to':'x', 'amount':600},'name':'refund'}")),
            call.hold(),
            "");
    assertThat(respelled.stored().key()).isEqualTo(call.stored().key());
    assertThat(respelled.stored().params().get("_meta")).isNull();
    assertThat(
            Stream.of(
                    call,
                    held("{\"amount\":600.000000000000000001,\"to\":\"x\"}"),
                    held("{\"amount\":\"600\",\"to\":\"x\"}"),
                    new HeldCall("other", "shop", "refund", call.params(), call.hold(), ""),
                    new HeldCall("bot", "other", "refund", call.params(), call.hold(), ""),
                    new HeldCall("bots", "hop", "refund", call.params(), call.hold(), ""))
                .map(other -> other.stored().key()))
        .doesNotHaveDuplicates();
    assertThat(
            new HeldCall("bot", "shop", "refund", call.params(), call.hold(), "new-definition")
                .terms())
        .isNotEqualTo(call.terms());
  }

  @Test
  void aWaiterWhoWasTooSlowLearnsThatTheCallHasRun() {
    Seat seat = await(call, LONG);
    String id = id(seat);
    join(elsewhere.decide(id, ANN, Verdict.APPROVE, null));
    join(elsewhere.claim(id, call.stored(), List.of()));
    if (state(join(seat.resolution())) != ApprovalState.USED) {
      assertThat(join(here.claim(id, call.stored(), List.of()))).isEqualTo(new Claim.AlreadyRun());
    }
    assertThat(join(here.list(null, null, 10)).items())
        .extracting(Approval::state)
        .containsExactly(ApprovalState.USED);
  }

  @Test
  void aCallerWhoHasLeftIsNeverToldToRun() {
    Seat seat = await(call, LONG);
    String id = id(seat);
    seat.cancel();
    join(here.decide(id, ANN, Verdict.APPROVE, null));
    assertThat(state(join(seat.resolution()))).isEqualTo(ApprovalState.PENDING);
    assertThat(waiting()).isZero();
    assertThat(state(ask(call))).isEqualTo(ApprovalState.APPROVED);
  }

  @Test
  void expiryEndsTheWait() {
    Seat seat = await(call, LONG);
    id(seat);
    clock.advance(TIMEOUT);
    assertThat(state(join(seat.resolution()))).isEqualTo(ApprovalState.EXPIRED);
  }

  @Test
  void aRejectedCallPagesNobodyAgainAtOnce() {
    Seat seat = await(call, LONG);
    join(here.decide(id(seat), ANN, Verdict.REJECT, "too much"));
    Resolution.Reached rejected = (Resolution.Reached) join(seat.resolution());
    assertThat(rejected.state()).isEqualTo(ApprovalState.REJECTED);
    assertThat(rejected.approval().ruling().reason()).isEqualTo("too much");
    assertThat(ask(call)).isEqualTo(rejected);
    assertThat(announced).hasSize(1);
    clock.advance(settings.rejectionCooldown());
    assertThat(state(ask(call))).isEqualTo(ApprovalState.PENDING);
  }

  @Test
  void theApproverMustBeInAGroupOfEveryRule() {
    String id =
        id(
            await(
                held(
                    "bot",
                    "refund",
                    "{}",
                    "r",
                    List.of(Set.of("finance", "support"), Set.of("leads"))),
                LONG));
    for (Verdict verdict : Verdict.values()) {
      assertThat(join(here.decide(id, ANN, verdict, null)))
          .isEqualTo(
              new DecideResult.Forbidden(
                  "only a member of finance or support who is also a member of leads may decide this call"));
    }
    assertThat(
            join(
                here.decide(
                    id,
                    new Approver("ben", Set.of("support", "leads"), false),
                    Verdict.APPROVE,
                    null)))
        .isInstanceOf(DecideResult.Decided.class);
    assertThat(join(here.decide(id, Approver.owner("root"), Verdict.REJECT, null)))
        .isInstanceOf(DecideResult.Conflict.class);
  }

  @ParameterizedTest
  @CsvSource({"ann,ann", "Ann,ann", "login:ann,ann", "login:ann,login:ann"})
  void nobodyApprovesTheirOwnCallThoughTheyMayRejectIt(String identity, String approver) {
    String id = id(await(held(identity, "refund", "{}", "r", List.of()), LONG));
    assertThat(join(here.decide(id, Approver.owner(approver), Verdict.APPROVE, null)))
        .isInstanceOf(DecideResult.Forbidden.class);
    assertThat(join(here.decide(id, Approver.owner(approver), Verdict.REJECT, null)))
        .isInstanceOf(DecideResult.Decided.class);
  }

  @Test
  void aDecisionThatCannotBeRecordedDoesNotStand() {
    String id = id(await(call, Duration.ZERO));
    auditResult = failedFuture("disk full");
    assertThatThrownBy(() -> join(here.decide(id, ANN, Verdict.APPROVE, null)))
        .hasMessageContaining("disk full");
    assertThat(join(here.claim(id, call.stored(), List.of()))).isEqualTo(new Claim.Voided());
  }

  @Test
  void anApprovalCannotBeUsedWhileItsRecordIsBeingWritten() {
    String id = id(await(call, Duration.ZERO));
    Promise<Void> written = Promise.promise();
    Future<DecideResult> deciding = approveUpToTheRecord(id, written);

    assertThat(state(ask(call))).isEqualTo(ApprovalState.PENDING);
    assertThat(join(here.claim(id, call.stored(), List.of()))).isNotInstanceOf(Claim.Claimed.class);

    written.complete();
    assertThat(join(deciding)).isInstanceOf(DecideResult.Decided.class);
    assertThat(join(here.claim(id, call.stored(), List.of()))).isInstanceOf(Claim.Claimed.class);
  }

  @Test
  void theLogSaysWhenARecordedDecisionCameTooLate() {
    String id = id(await(call, Duration.ZERO));
    Promise<Void> written = Promise.promise();
    Future<DecideResult> deciding = approveUpToTheRecord(id, written);
    join(here.decide(id, new Approver("ben", Set.of("finance"), false), Verdict.REJECT, null));
    written.complete();

    assertThat(join(deciding)).isInstanceOf(DecideResult.Conflict.class);
    assertThat(audit)
        .last()
        .isEqualTo(
            new ApprovalEvent(
                id, "superseded", "bot", "shop", "refund", "ann", "it was no longer pending"));

    int records = audit.size();
    assertThat(join(here.decide(id, ANN, Verdict.APPROVE, null)))
        .isInstanceOf(DecideResult.Conflict.class);
    assertThat(audit).hasSize(records);
  }

  private Future<DecideResult> approveUpToTheRecord(String id, Promise<Void> written) {
    var writing = new CompletableFuture<AuditEvent>();
    var slow =
        new Approvals(
            Async.vertx(),
            store.approvals(),
            new People(store.people(), System::nanoTime),
            () -> settings,
            event -> {
              audit.add(event);
              writing.complete(event);
              return written.future();
            },
            meters);
    Future<DecideResult> deciding = slow.decide(id, ANN, Verdict.APPROVE, null);
    join(writing);
    return deciding;
  }

  @Test
  void callsPastABoundAskNobody() {
    settings = new ApprovalSettings(LONG, 1, LONG, 100, List.of(), List.of(), false, false);
    assertThat(here.refuseIfTooLarge(100)).isEmpty();
    assertThat(here.refuseIfTooLarge(101).orElseThrow()).contains("too large", "100 bytes");
    ask(call);
    assertThat(((Resolution.TooMany) ask(held("{}"))).reason()).contains("too many");
    assertThat(state(ask(call))).isEqualTo(ApprovalState.PENDING);
    assertThat(announced).hasSize(1);
  }

  @Test
  void voidingEndsTheWaitsItConcerns() {
    Seat outdated = await(held("a", "refund", "{}", "old", List.of()), LONG);
    Seat blocked = await(call, LONG);
    Seat spared = await(held("c", "refund", "{}", "rule-1", List.of()), LONG);
    List.of(outdated, blocked, spared).forEach(ApprovalsTest::id);
    assertThat(join(elsewhere.voidOutdated(stored -> !stored.terms().equals(call.terms()))))
        .isEqualTo(1);
    assertThat(join(elsewhere.voidAll("bot"))).isEqualTo(1);
    assertThat(List.of(join(outdated.resolution()), join(blocked.resolution())))
        .allMatch(resolution -> state(resolution) == ApprovalState.VOID);
    assertThat(spared.resolution().isComplete()).isFalse();
  }

  @Test
  void aThousandCallsWaitAtOnceAndDrainingAnswersThemAll() {
    settings = new ApprovalSettings(LONG, 1_000, LONG, 100, List.of(), List.of(), false, false);
    List<Seat> waiters =
        IntStream.range(0, 1_000).mapToObj(n -> await(held("{\"n\":" + n + "}"), LONG)).toList();
    assertThat(waiters.stream().map(ApprovalsTest::id)).doesNotHaveDuplicates();
    assertThat(waiting()).isEqualTo(1_000);
    here.drain();
    assertThat(waiters).allMatch(seat -> state(join(seat.resolution())) == ApprovalState.PENDING);
    assertThat(state(join(await(held("{\"n\":1}"), LONG).resolution())))
        .isEqualTo(ApprovalState.PENDING);
  }

  @Test
  void anUnavailableStoreFailsTheWait() {
    join(store.close());
    assertThatThrownBy(() -> ask(call)).hasCauseInstanceOf(StoreUnavailableException.class);
  }
}
