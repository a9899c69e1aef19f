package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.smallrye.common.annotation.NonBlocking;
import io.toolgate.admin.Running;
import io.toolgate.identity.Caller;
import io.toolgate.identity.Identities;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** The identities that the configuration names. OIDC subjects are not known ahead. */
@Path("/api/v1/identities")
@Produces(MediaType.APPLICATION_JSON)
@NonBlocking
public class IdentitiesResource {
  private final Running running;

  IdentitiesResource(Running running) {
    this.running = running;
  }

  @GET
  public String list() {
    Identities identities = running.gateway().configuration().identities();
    return Answers.items(
            identities.names().stream()
                .flatMap(name -> identities.named(name).stream())
                .map(this::describe))
        .toString();
  }

  private ObjectNode describe(Caller caller) {
    ObjectNode item =
        Answers.object()
            .put("name", caller.name())
            .put("blocked", running.backend().store().blocks().isBlocked(caller.name()));
    caller.grantsByServer().keySet().stream().sorted().forEach(item.putArray("servers")::add);
    return item;
  }
}
