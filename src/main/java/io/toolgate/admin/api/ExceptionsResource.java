package io.toolgate.admin.api;

import static java.util.Objects.requireNonNullElse;

import io.quarkus.runtime.annotations.RegisterForReflection;
import io.toolgate.admin.AdminBackend;
import io.toolgate.admin.ApiException;
import io.toolgate.admin.Running;
import io.toolgate.admin.access.AdminCaller;
import io.toolgate.config.ExemptionTerms;
import io.toolgate.config.ExemptionTerms.Effect;
import io.toolgate.decision.Access;
import io.toolgate.exemption.ExemptionDesk;
import io.toolgate.exemption.Leeway;
import io.toolgate.exemption.StoredExemption;
import io.toolgate.policy.Category;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Rules that are set aside for one identity and tool, for a while. */
@Path("/api/v1/exceptions")
@RegisterForReflection
public class ExceptionsResource {
  record ExceptionList(List<Entry> items) {}

  @Schema(name = "Exception")
  record Entry(
      String id,
      String identity,
      String server,
      String tool,
      @Schema(description = "Pointers to the rules that it sets aside") List<String> rules,
      @Schema(description = "Whether it counts under this gateway's configuration") Effect effect,
      String by,
      String reason,
      Instant since,
      Instant expiresAt) {}

  record NewException(
      @Schema(required = true) String server,
      @Schema(required = true) String tool,
      @Schema(description = "May be left out if only one has a grant") @Nullable String identity,
      @Schema(required = true, description = "Such as `4h`; at most `30d`") String duration,
      @Nullable String reason,
      @Schema(
              description =
                  "From a refused call's record. Without it, the tool's `default` or `action`")
          @Nullable String rule,
      @Schema(description = "From the same record; needed with `rule`") @Nullable String policy,
      @Schema(description = "From the same record, if it has one") @Nullable String category) {}

  private final Running running;

  ExceptionsResource(Running running) {
    this.running = running;
  }

  @GET
  @RolesAllowed("viewer")
  @Operation(summary = "List the exceptions that have not expired")
  public CompletionStage<ExceptionList> listExceptions(@Context RoutingContext request) {
    return running
        .backend()
        .store()
        .exemptions()
        .list()
        .compose(
            all ->
                request
                    .vertx()
                    .executeBlocking(() -> all.stream().map(this::describe).toList(), false))
        .map(ExceptionList::new)
        .toCompletionStage();
  }

  @POST
  @RolesAllowed("admin")
  @Operation(summary = "Set a rule aside for one identity and tool, for a while")
  public CompletionStage<Entry> makeException(
      @Context RoutingContext request, NewException wanted) {
    Duration duration = ExemptionDesk.duration(wanted.duration());
    var terms = new ExemptionTerms(running.gateway().configuration());
    return running
        .identityOf(wanted.identity())
        .compose(
            identity ->
                request.vertx().executeBlocking(() -> leeway(terms, identity, wanted), false))
        .compose(
            leeway ->
                desk().allow(leeway, duration, AdminCaller.of(request).name(), wanted.reason()))
        .map(this::describe)
        .toCompletionStage();
  }

  @DELETE
  @Path("{id}")
  @RolesAllowed("admin")
  @Operation(summary = "End an exception")
  public CompletionStage<Void> revokeException(
      @Context RoutingContext request,
      @PathParam("id") String id,
      @QueryParam("reason") @Nullable String reason) {
    return desk()
        .revoke(one -> one.id().equals(id), AdminCaller.of(request).name(), reason)
        .<Void>compose(
            ended ->
                ended.isEmpty()
                    ? Future.failedFuture(
                        ApiException.notFound("There is no such exception, or it has expired."))
                    : Future.succeededFuture())
        .toCompletionStage();
  }

  private Leeway leeway(ExemptionTerms terms, @Nullable String identity, NewException wanted) {
    Access access = terms.access(wanted.server(), identity);
    if ((wanted.rule() == null) != (wanted.policy() == null)) {
      throw ApiException.badRequest("`rule` and `policy` go together, as in the call's record.");
    } else if (wanted.rule() == null) {
      terms.checkKnown(identity, running.backend().dataFolder());
      return Leeway.forTool(access, wanted.tool());
    }
    Category category = Category.named(requireNonNullElse(wanted.category(), "")).orElse(null);
    return Leeway.forRule(access, wanted.tool(), wanted.rule(), wanted.policy(), category);
  }

  private ExemptionDesk desk() {
    AdminBackend backend = running.backend();
    return new ExemptionDesk(backend.store().exemptions(), backend.audit()::append);
  }

  private Entry describe(StoredExemption one) {
    Leeway leeway = one.leeway();
    Effect effect =
        running
            .configuration()
            .map(configuration -> new ExemptionTerms(configuration).effectOf(leeway))
            .orElse(Effect.UNKNOWN);
    return new Entry(
        one.id(),
        leeway.identity(),
        leeway.server(),
        leeway.tool(),
        leeway.rules(),
        effect,
        one.by(),
        one.reason(),
        one.at(),
        one.expiresAt());
  }
}
