package io.toolgate.admin.api;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.toolgate.admin.AdminBackend;
import io.toolgate.admin.Running;
import io.toolgate.admin.access.AdminCaller;
import io.toolgate.audit.RecentCallers;
import io.toolgate.block.Block;
import io.toolgate.block.EmergencyStop;
import io.toolgate.block.NameCheck;
import io.toolgate.config.Configuration;
import io.toolgate.identity.Identities;
import io.toolgate.people.Roster;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * The emergency stop. An OIDC subject may hold slashes and dots, so no identity is put in a path.
 */
@Path("/api/v1/blocks")
@RegisterForReflection
public class BlocksResource {
  record BlockList(List<Entry> items) {}

  @Schema(name = "Block")
  record Entry(
      String identity,
      @Schema(nullable = true) @Nullable String name,
      String by,
      String reason,
      Instant since,
      @Schema(
              description =
                  "The name fits no identity of this gateway or, without any, no recent caller")
          boolean matchesNobody) {}

  record NewBlock(@Schema(required = true) String identity, @Nullable String reason) {}

  record Blocked(
      @Schema(description = "Whom a person's name was taken for") String identity,
      @Schema(nullable = true) @Nullable String name,
      boolean alreadyBlocked,
      int voidedApprovals,
      @Schema(
              description =
                  "False if it matches nobody known: no configured identity and no recent caller")
          boolean known,
      @Schema(description = "An unknown name may be an OIDC subject that has yet to call")
          boolean unseenSubject,
      @Schema(description = "Known identities that an unknown name may mean")
          List<String> didYouMean) {}

  record Unblocked(
      String identity,
      @Schema(description = "False if nothing changed") boolean wasBlocked,
      @Schema(description = "Blocked identities that another name may mean")
          List<String> didYouMean) {}

  private final Running running;

  BlocksResource(Running running) {
    this.running = running;
  }

  @GET
  @RolesAllowed("viewer")
  @Operation(summary = "List blocked identities")
  public CompletionStage<BlockList> listBlocks(@Context RoutingContext request) {
    return running
        .backend()
        .store()
        .blocks()
        .list()
        .compose(
            blocks ->
                running
                    .roster()
                    .compose(
                        roster ->
                            request.vertx().executeBlocking(() -> describe(blocks, roster), false)))
        .toCompletionStage();
  }

  @POST
  @RolesAllowed("admin")
  @Operation(summary = "Block an identity everywhere, close its streams and void its approvals")
  public CompletionStage<Blocked> block(@Context RoutingContext request, NewBlock block) {
    return running.roster().compose(roster -> block(request, block, roster)).toCompletionStage();
  }

  private Future<Blocked> block(RoutingContext request, NewBlock block, Roster roster) {
    String identity = roster.identity(block.identity(), running.configuredNames());
    return emergencyStop()
        .block(identity, AdminCaller.of(request).name(), block.reason())
        .compose(
            stop -> request.vertx().executeBlocking(() -> checked(identity, roster, stop), false));
  }

  @DELETE
  @RolesAllowed("admin")
  @Operation(summary = "Lift a block")
  public CompletionStage<Unblocked> unblock(
      @Context RoutingContext request,
      @QueryParam("identity") @Parameter(required = true) String identity,
      @QueryParam("reason") @Nullable String reason) {
    String actor = AdminCaller.of(request).name();
    return running
        .roster()
        .compose(
            roster ->
                emergencyStop().unblock(identity, roster, running.configuredNames(), actor, reason))
        .compose(
            lifted ->
                lifted.isEmpty()
                    ? notBlocked(identity)
                    : Future.succeededFuture(new Unblocked(lifted.get(0), true, List.of())))
        .toCompletionStage();
  }

  private Blocked checked(String identity, Roster roster, EmergencyStop.Stopped stop) {
    NameCheck name =
        NameCheck.ofBlocked(identity, stop, identities(), roster, running.backend().dataFolder());
    return new Blocked(
        identity,
        roster.name(identity),
        stop.alreadyBlocked(),
        stop.voidedApprovals(),
        name.known(),
        name.unseenSubject(),
        name.didYouMean());
  }

  private Future<Unblocked> notBlocked(String identity) {
    return emergencyStop()
        .blockedLike(identity)
        .map(meant -> new Unblocked(identity, false, meant));
  }

  private Optional<Identities> identities() {
    return running.configuration().map(Configuration::identities);
  }

  private EmergencyStop emergencyStop() {
    AdminBackend backend = running.backend();
    return new EmergencyStop(
        backend.store().blocks(), backend.approvals(), backend.audit()::append);
  }

  /** This blocks: a client that names itself is known only from the audit log. */
  private BlockList describe(List<Block> blocks, Roster roster) {
    Set<String> clients =
        !blocks.isEmpty() && identities().filter(Identities::isOpen).isPresent()
            ? RecentCallers.in(running.backend().dataFolder())
            : Set.of();
    return new BlockList(blocks.stream().map(block -> describe(block, roster, clients)).toList());
  }

  private Entry describe(Block block, Roster roster, Set<String> clients) {
    boolean matchesNobody =
        identities().filter(all -> !all.mayInclude(block.identity())).isPresent()
            && !clients.contains(block.identity())
            && roster.byIdentity().values().stream()
                .noneMatch(person -> person.answersTo(block.identity()));
    return new Entry(
        block.identity(),
        roster.name(block.identity()),
        block.by(),
        block.reason(),
        block.at(),
        matchesNobody);
  }
}
