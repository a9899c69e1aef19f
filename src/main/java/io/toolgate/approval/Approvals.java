package io.toolgate.approval;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.toolgate.approval.WaitingRoom.Seat;
import io.toolgate.audit.ApprovalEvent;
import io.toolgate.audit.AuditEvent;
import io.toolgate.crypto.Randomness;
import io.toolgate.fatal.Fatal;
import io.toolgate.limit.Draw;
import io.toolgate.people.People;
import io.toolgate.people.Person;
import io.toolgate.vertx.InTurn;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Holds calls for people to decide on. An approval lives in the store, apart from any connection,
 * so whichever replica has a live request for the call when it is approved can run it.
 */
public final class Approvals {
  public static final int MAX_REASON_LENGTH = 1_000;

  private static final Logger LOG = Logger.getLogger(Approvals.class);
  private static final int MAX_PENDING = 10_000;
  private static final int VOIDED_AT_ONCE = 500;
  private static final int ID_BYTES = 8;
  private static final String TOO_MANY =
      "This call needs approval, and too many calls are already waiting for one. Repeat it once some of them have been decided.";

  private final ApprovalStore store;
  private final People people;
  private final Supplier<ApprovalSettings> settings;
  private final Function<AuditEvent, Future<Void>> audit;
  private final MeterRegistry meters;
  private final WaitingRoom room;
  private final List<Consumer<Approval>> listeners = new CopyOnWriteArrayList<>();

  /**
   * @param settings read for each call, so that they follow a reload
   * @param audit writes a record, as {@code AuditLog.append} does
   */
  public Approvals(
      Vertx vertx,
      ApprovalStore store,
      People people,
      Supplier<ApprovalSettings> settings,
      Function<AuditEvent, Future<Void>> audit,
      MeterRegistry meters) {
    this.store = store;
    this.people = people;
    this.settings = settings;
    this.audit = audit;
    this.meters = meters;
    this.room = new WaitingRoom(vertx, store);
    Gauge.builder("toolgate.approvals.waiting", room, WaitingRoom::size)
        .description("Requests on this replica that are waiting for a decision")
        .register(meters);
  }

  /** The listener gets each approval that this process creates, and none that a repeat joins. */
  public void onOpened(Consumer<Approval> listener) {
    listeners.add(listener);
  }

  /** The reason, if a call's params are too large to hold. It then counts as refused. */
  public Optional<String> refuseIfTooLarge(int bytes) {
    Optional<String> reason = tooLarge(bytes);
    if (reason.isPresent()) {
      count("refused");
    }
    return reason;
  }

  /**
   * Opens or joins the call's approval and waits for a decision. The caller has already peeked at
   * the limits, so that nobody is asked about a call that would be refused anyway.
   */
  public Seat await(StoredCall call, Duration timeout, Duration wait) {
    Seat seat = room.newSeat();
    ApprovalSettings current = settings.get();
    store
        .open(Randomness.hex(ID_BYTES), call, timeout, current.rejectionCooldown(), bounds(current))
        .onFailure(seat::fail)
        .onSuccess(
            opening -> {
              if (opening instanceof ApprovalStore.Opening.Created created) {
                announce(created.approval());
                seat.waitFor(created.approval(), wait);
              } else if (opening instanceof ApprovalStore.Opening.Joined joined) {
                count("joined");
                seat.waitFor(joined.approval(), wait);
              } else {
                count("refused");
                seat.turnAway(TOO_MANY);
              }
            });
    return seat;
  }

  /** What a held call would meet now, without asking anybody; empty if it would ask anew. */
  public Future<Optional<Resolution>> foresee(StoredCall call, int bytes) {
    Optional<Resolution> refused = tooLarge(bytes).map(Resolution.TooMany::new);
    if (refused.isPresent()) {
      return succeededFuture(refused);
    }
    return store.peek(call, bounds(settings.get())).map(met -> met.map(Approvals::asItStands));
  }

  private static Resolution asItStands(ApprovalStore.Opening opening) {
    return opening instanceof ApprovalStore.Opening.Joined joined
        ? new Resolution.Reached(joined.approval().state(), joined.approval())
        : new Resolution.TooMany(TOO_MANY);
  }

  private static ApprovalStore.Bounds bounds(ApprovalSettings current) {
    return new ApprovalStore.Bounds(
        current.maxPending(), Math.max(MAX_PENDING, current.maxPending()));
  }

  private Optional<String> tooLarge(int bytes) {
    int most = settings.get().maxCallBytes();
    return bytes <= most
        ? Optional.empty()
        : Optional.of(
            "This call needs approval, and is too large to show to an approver: the most is "
                + most
                + " bytes.");
  }

  /**
   * Takes the approval and the tokens in one transaction, for a call that was just judged again.
   */
  public Future<Claim> claim(String approvalId, StoredCall call, List<Draw> draws) {
    return store
        .claim(approvalId, call.key(), call.terms(), draws)
        .onSuccess(
            claim -> {
              if (claim instanceof Claim.Claimed) {
                count("used");
                note(
                    new ApprovalEvent(
                        approvalId,
                        "used",
                        call.identity(),
                        call.server(),
                        call.tool(),
                        null,
                        null));
              }
            });
  }

  /** Nothing waits for this. If it is lost, the approval says that no result is known. */
  public void end(String approvalId, ApprovalEnding ending) {
    store
        .end(approvalId, ending)
        .onFailure(Fatal::ifError)
        .onFailure(failure -> LOG.debugf("approval %s: its result was not stored", approvalId));
  }

  public Future<Optional<Approval>> get(String id) {
    return store.get(id);
  }

  public Future<Set<String>> pendingIds() {
    return store.pendingIds();
  }

  /** See {@link ApprovalStore#list}. */
  public Future<ApprovalPage> list(
      @Nullable ApprovalState state, ApprovalPage.@Nullable Cursor after, int max) {
    return store.list(state, after, max);
  }

  /** See {@link ApprovalStore#find}. */
  public Future<ApprovalPage> find(
      ApprovalFilter filter, ApprovalPage.@Nullable Cursor after, int max) {
    return store.find(filter, after, max);
  }

  /** Approves or rejects, and records who did. A reason past its limit is {@code Forbidden}. */
  public Future<DecideResult> decide(
      String id, Approver approver, Verdict verdict, @Nullable String reason) {
    String why = reason == null ? "" : reason.strip();
    if (why.length() > MAX_REASON_LENGTH) {
      return succeededFuture(
          new DecideResult.Forbidden(
              "a reason may have at most " + MAX_REASON_LENGTH + " characters"));
    }
    return store
        .get(id)
        .compose(
            found -> {
              if (found.isEmpty()) {
                return succeededFuture(new DecideResult.NotFound());
              }
              return people
                  .lookUp(found.get().call().identity())
                  .compose(
                      caller -> decide(found.get(), caller.orElse(null), approver, verdict, why));
            });
  }

  private Future<DecideResult> decide(
      Approval approval,
      @Nullable Person caller,
      Approver approver,
      Verdict verdict,
      String reason) {
    Optional<String> objection = approver.objection(approval.call(), caller, verdict);
    if (objection.isPresent()) {
      return succeededFuture(new DecideResult.Forbidden(objection.get()));
    }
    return approval.state() == ApprovalState.PENDING
        ? recordAndDecide(approval, approver, verdict, reason)
        : succeededFuture(new DecideResult.Conflict(approval));
  }

  /** Voids the identity's pending and unused approvals, and gives their number. */
  public Future<Integer> voidAll(String identity) {
    return store.voidAll(identity).compose(ids -> recordVoided(ids, ApprovalEnding.BLOCKED));
  }

  /**
   * Voids the open approvals that {@code outdated} picks, at the start or after a reload. A claim
   * would refuse them anyway; this keeps people from deciding on them.
   */
  public Future<Integer> voidOutdated(Predicate<StoredCall> outdated) {
    // In this order, one that is approved meanwhile is met in the second list.
    return voidOutdated(ApprovalState.PENDING, outdated)
        .compose(
            pending ->
                voidOutdated(ApprovalState.APPROVED, outdated).map(approved -> pending + approved))
        .onFailure(
            failure ->
                LOG.warnf(
                    "Approvals under a changed rule may still be listed, though none can run: %s",
                    failure.getMessage()));
  }

  private Future<Integer> voidOutdated(ApprovalState state, Predicate<StoredCall> outdated) {
    Promise<Integer> total = Promise.promise();
    voidPages(state, outdated, null, 0, total);
    return total.future();
  }

  /** Not a chain of futures, which would keep every page in memory until the last. */
  private void voidPages(
      ApprovalState state,
      Predicate<StoredCall> outdated,
      ApprovalPage.@Nullable Cursor after,
      int voidedBefore,
      Promise<Integer> total) {
    store
        .list(state, after, VOIDED_AT_ONCE)
        .compose(
            page ->
                voidEach(page.items().stream().filter(open -> outdated.test(open.call())).toList())
                    .compose(ids -> recordVoided(ids, ApprovalEnding.TERMS_CHANGED))
                    .onSuccess(
                        voided -> {
                          if (page.more()) {
                            voidPages(state, outdated, page.next(), voidedBefore + voided, total);
                          } else {
                            total.complete(voidedBefore + voided);
                          }
                        }))
        .onFailure(total::fail);
  }

  /** Answers every present and later waiter as pending, for shutdown. */
  public void drain() {
    room.drain();
  }

  private Future<List<String>> voidEach(List<Approval> approvals) {
    List<Future<Boolean>> results =
        approvals.stream()
            .map(approval -> store.voidOne(approval.id(), ApprovalEnding.TERMS_CHANGED))
            .toList();
    return Future.all(results)
        .map(
            all ->
                IntStream.range(0, results.size())
                    .filter(i -> results.get(i).result())
                    .mapToObj(i -> approvals.get(i).id())
                    .toList());
  }

  /**
   * The record comes first, because any replica may run the call as soon as the store has the
   * decision. A second record says if the store then did not take it.
   */
  private Future<DecideResult> recordAndDecide(
      Approval pending, Approver approver, Verdict verdict, String reason) {
    String actor = approver.name();
    return audit
        .apply(event(pending, verdict.state().key(), actor, reason.isEmpty() ? null : reason))
        .recover(
            failure ->
                store
                    .voidOne(pending.id(), ApprovalEnding.UNRECORDED)
                    .transform(voided -> failedFuture(failure)))
        .compose(
            written ->
                store
                    .decide(pending.id(), verdict, actor, reason)
                    .onFailure(
                        failure ->
                            note(event(pending, "unconfirmed", actor, "the store did not answer"))))
        .map(
            result -> {
              if (result instanceof DecideResult.Decided decided) {
                count(verdict.state().key());
                room.settle(decided.approval());
              } else {
                note(event(pending, "superseded", actor, "it was no longer pending"));
              }
              return result;
            });
  }

  private Future<Integer> recordVoided(List<String> ids, ApprovalEnding cause) {
    return InTurn.each(
            ids,
            id ->
                store
                    .get(id)
                    .onSuccess(
                        found ->
                            found.ifPresent(
                                approval -> {
                                  count("voided");
                                  note(event(approval, "voided", null, cause.clause()));
                                  room.settle(approval);
                                })))
        .map(ids.size());
  }

  private void announce(Approval approval) {
    count("requested");
    note(event(approval, "requested", null, approval.call().reason()));
    listeners.forEach(listener -> listener.accept(approval));
  }

  /** Nothing waits for these records: a call runs only once its own decision is in the log. */
  private void note(ApprovalEvent event) {
    audit
        .apply(event)
        .onFailure(
            failure ->
                LOG.debugf("approval %s: not recorded as %s", event.approvalId(), event.action()));
  }

  private void count(String event) {
    Counter.builder("toolgate.approvals")
        .description("What happened to approvals")
        .tag("event", event)
        .register(meters)
        .increment();
  }

  private static ApprovalEvent event(
      Approval approval, String action, @Nullable String actor, @Nullable String reason) {
    StoredCall call = approval.call();
    return new ApprovalEvent(
        approval.id(), action, call.identity(), call.server(), call.tool(), actor, reason);
  }
}
