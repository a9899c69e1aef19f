package io.toolgate.admin.api;

import io.toolgate.admin.ApiException;
import io.toolgate.audit.AuditException;
import io.toolgate.catalog.CatalogException;
import io.toolgate.limit.StoreUnavailableException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;

/** The one place where a failure becomes a status and {@code {"error": ...}}. */
@Provider
public final class Failures implements ExceptionMapper<Exception> {
  private static final Logger LOG = Logger.getLogger(Failures.class);

  @Override
  public Response toResponse(Exception failure) {
    ApiException answer = translate(failure);
    return Response.status(answer.status())
        .type(MediaType.APPLICATION_JSON)
        .entity(answer.toJson())
        .build();
  }

  private static ApiException translate(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return translate(failure.getCause());
    } else if (failure instanceof ApiException known) {
      return known;
    } else if (failure instanceof StoreUnavailableException) {
      return new ApiException(503, "The state store is unavailable: " + failure.getMessage());
    } else if (failure instanceof AuditException) {
      return new ApiException(503, "The audit log is unavailable: " + failure.getMessage());
    } else if (failure instanceof CatalogException) {
      return new ApiException(503, "The catalogue is unavailable: " + failure.getMessage());
    } else if (failure instanceof WebApplicationException unrouted) {
      Response.StatusType status = unrouted.getResponse().getStatusInfo();
      return new ApiException(
          status.getStatusCode(),
          status.getReasonPhrase() + ". The routes are in /api/v1/openapi.");
    }
    LOG.error("an admin request failed", failure);
    return new ApiException(500, "The request failed. The gateway's log says why.");
  }
}
