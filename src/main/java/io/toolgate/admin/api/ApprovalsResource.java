package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.admin.ApiException;
import io.toolgate.admin.Running;
import io.toolgate.admin.access.Operator;
import io.toolgate.approval.Approval;
import io.toolgate.approval.ApprovalState;
import io.toolgate.approval.DecideResult;
import io.toolgate.approval.Verdict;
import io.toolgate.identity.AdminUser;
import io.toolgate.json.JsonValue;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Held calls, and the decisions on them. */
@Path("/api/v1/approvals")
@Produces(MediaType.APPLICATION_JSON)
public class ApprovalsResource {
  private static final int MAX_LISTED = 1000;

  private final Running running;

  ApprovalsResource(Running running) {
    this.running = running;
  }

  @GET
  public CompletionStage<String> list(RoutingContext request) {
    Query query = Query.read(request, "state", "limit");
    ApprovalState state = query.oneOf("state", ApprovalState.values()).orElse(null);
    int limit = query.limit(MAX_LISTED, MAX_LISTED);
    Operator operator = Operator.of(request);
    Future<List<Approval>> listed =
        limit == 0
            ? Future.succeededFuture(List.of())
            : running.backend().approvals().list(state, limit);
    return Answers.when(
        listed
            .map(
                approvals ->
                    Answers.items(approvals.stream().map(approval -> describe(approval, operator))))
            .compose(
                answer ->
                    running
                        .backend()
                        .store()
                        .approvals()
                        .pendingIds()
                        .map(ids -> answer.put("pending", ids.size()))));
  }

  @GET
  @Path("{id}")
  public CompletionStage<String> show(RoutingContext request, @PathParam("id") String id) {
    return Answers.when(
        running
            .backend()
            .approvals()
            .get(id)
            .map(
                found ->
                    describe(
                        found.orElseThrow(ApprovalsResource::noSuchApproval),
                        Operator.of(request))));
  }

  @POST
  @Path("{id}/approve")
  public CompletionStage<String> approve(RoutingContext request, @PathParam("id") String id) {
    return decide(request, id, Verdict.APPROVE);
  }

  @POST
  @Path("{id}/reject")
  public CompletionStage<String> reject(RoutingContext request, @PathParam("id") String id) {
    return decide(request, id, Verdict.REJECT);
  }

  private CompletionStage<String> decide(RoutingContext request, String id, Verdict verdict) {
    Operator operator = Operator.of(request);
    String reason = Body.read(request, "reason").optionalText("reason").orElse(null);
    return Answers.when(
        running
            .backend()
            .approvals()
            .decide(id, operator.asApprover(), verdict, reason)
            .map(result -> describe(decided(result), operator)));
  }

  private static Approval decided(DecideResult result) {
    if (result instanceof DecideResult.Decided decided) {
      return decided.approval();
    } else if (result instanceof DecideResult.Conflict conflict) {
      throw new ApiException(
          409,
          "This approval is no longer pending: it is " + conflict.approval().state().key() + ".");
    } else if (result instanceof DecideResult.Forbidden forbidden) {
      throw ApiException.forbidden("Not decided: " + forbidden.reason() + ".");
    }
    throw noSuchApproval();
  }

  private static ObjectNode describe(Approval approval, Operator operator) {
    ObjectNode item = approval.summary();
    item.set("arguments", Answers.verbatim(approval.call().arguments()));
    // The approval covers all of the call's params, so the approver is shown all of them.
    ObjectNode others = item.putObject("otherParams");
    for (JsonValue.Member member : approval.call().params().members()) {
      if (!member.name().equals("name") && !member.name().equals("arguments")) {
        others.set(member.name(), Answers.verbatim(member.value()));
      }
    }
    ObjectNode objections = item.putObject("objections");
    for (Verdict verdict : Verdict.values()) {
      objection(operator, approval, verdict)
          .ifPresent(text -> objections.put(Query.spelling(verdict), text));
    }
    return item;
  }

  private static Optional<String> objection(Operator operator, Approval approval, Verdict verdict) {
    return operator.user().role().includes(AdminUser.Role.APPROVER)
        ? operator.asApprover().objection(approval.call(), verdict)
        : Optional.of("deciding needs the approver role");
  }

  private static ApiException noSuchApproval() {
    return ApiException.notFound(
        "There is no such approval. A closed one is kept for about an hour; the audit log has the rest.");
  }
}
