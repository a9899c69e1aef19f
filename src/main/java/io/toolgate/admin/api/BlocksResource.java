package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.admin.AdminBackend;
import io.toolgate.admin.Running;
import io.toolgate.admin.access.Operator;
import io.toolgate.block.Block;
import io.toolgate.block.EmergencyStop;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletionStage;

/**
 * The emergency stop. An OIDC subject may hold slashes and dots, so no identity is put in a path.
 */
@Path("/api/v1/blocks")
@Produces(MediaType.APPLICATION_JSON)
public class BlocksResource {
  private final Running running;

  BlocksResource(Running running) {
    this.running = running;
  }

  @GET
  public CompletionStage<String> list() {
    return Answers.when(
        running
            .backend()
            .store()
            .blocks()
            .list()
            .map(blocks -> Answers.items(blocks.stream().map(BlocksResource::describe))));
  }

  @POST
  public CompletionStage<String> block(RoutingContext request) {
    Body body = Body.read(request, "identity", "reason");
    String identity = body.text("identity");
    return Answers.when(
        emergencyStop()
            .block(identity, Operator.of(request).name(), body.optionalText("reason").orElse(null))
            .map(
                stopped ->
                    Answers.object()
                        .put("identity", identity)
                        .put("alreadyBlocked", stopped.alreadyBlocked())
                        .put("voidedApprovals", stopped.voidedApprovals())));
  }

  @DELETE
  public CompletionStage<String> unblock(RoutingContext request) {
    Query query = Query.read(request, "identity", "reason");
    String identity = query.text("identity");
    return Answers.when(
        emergencyStop()
            .unblock(
                identity, Operator.of(request).name(), query.optionalText("reason").orElse(null))
            .map(
                wasBlocked ->
                    Answers.object().put("identity", identity).put("wasBlocked", wasBlocked)));
  }

  private EmergencyStop emergencyStop() {
    AdminBackend backend = running.backend();
    return new EmergencyStop(
        backend.store().blocks(), backend.approvals(), backend.audit()::append);
  }

  private static ObjectNode describe(Block block) {
    return Answers.object()
        .put("identity", block.identity())
        .put("by", block.by())
        .put("reason", block.reason())
        .put("since", block.at().toString());
  }
}
