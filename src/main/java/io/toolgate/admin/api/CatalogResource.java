package io.toolgate.admin.api;

import io.toolgate.admin.ApiException;
import io.toolgate.admin.Running;
import io.toolgate.catalog.Catalog;
import io.toolgate.risk.server.RecordJson;
import io.toolgate.text.Printable;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** The catalogue in the data folder. A server's name may hold slashes, so it is a parameter. */
@Path("/api/v1/catalog")
@Produces(MediaType.APPLICATION_JSON)
public class CatalogResource {
  private final Running running;

  CatalogResource(Running running) {
    this.running = running;
  }

  @GET
  public String search(RoutingContext request) {
    Query query = Query.read(request, "q", "limit");
    try (Catalog catalog = open()) {
      return catalog
          .search(query.optionalText("q").orElse(""), query.limit(50, Catalog.MAX_RESULTS))
          .toJson()
          .toString();
    } catch (IllegalArgumentException outOfBounds) {
      throw ApiException.badRequest(String.valueOf(outOfBounds.getMessage()));
    }
  }

  @GET
  @Path("record")
  public String show(RoutingContext request) {
    String name = Query.read(request, "name").text("name");
    try (Catalog catalog = open()) {
      return catalog
          .find(name)
          .map(record -> RecordJson.write(record).toString())
          .orElseThrow(
              () ->
                  ApiException.notFound(
                      "The catalogue has no server `" + Printable.line(name, 100) + "`."));
    }
  }

  private Catalog open() {
    return Catalog.open(running.backend().dataFolder());
  }
}
