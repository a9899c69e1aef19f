package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.smallrye.common.annotation.NonBlocking;
import io.toolgate.admin.Running;
import io.toolgate.admin.access.Authentication;
import io.toolgate.admin.access.Operator;
import io.toolgate.identity.AdminUser;
import io.toolgate.text.Version;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** The console's login. */
@Path("/api/v1/session")
@Produces(MediaType.APPLICATION_JSON)
@NonBlocking
public class SessionResource {
  private final Running running;
  private final Authentication authentication;

  SessionResource(Running running, Authentication authentication) {
    this.running = running;
    this.authentication = authentication;
  }

  @POST
  public String logIn(RoutingContext request) {
    String token = Body.read(request, "token").optionalText("token").orElse("");
    return Answers.object()
        .put("csrfToken", authentication.logIn(request.request(), token))
        .toString();
  }

  @GET
  public String whoAmI(RoutingContext request) {
    AdminUser user = Operator.of(request).user();
    ObjectNode answer =
        Answers.object()
            .put("name", user.name())
            .put("role", Query.spelling(user.role()))
            .put("gateway", running.backend().gateway().isPresent())
            .put("version", Version.NUMBER);
    user.groups().stream().sorted().forEach(answer.putArray("groups")::add);
    return answer.toString();
  }

  @DELETE
  public void logOut(RoutingContext request) {
    authentication.logOut(request.request());
  }
}
