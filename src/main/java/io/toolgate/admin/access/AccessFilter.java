package io.toolgate.admin.access;

import io.netty.handler.codec.DateFormatter;
import io.toolgate.admin.ApiException;
import io.toolgate.admin.Running;
import io.toolgate.audit.AdminEvent;
import io.toolgate.identity.AdminUser.Role;
import io.toolgate.text.Printable;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Instant;
import java.util.Date;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The first handler of every request on the admin port, Quarkus's own routes included. */
@Singleton
final class AccessFilter {
  private static final int MAX_BODY_BYTES = 1 << 20;
  private static final int MAX_ANONYMOUS_BODY_BYTES = 4096;
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private final Running running;
  private final Authentication authentication;
  private final String listenHost;

  AccessFilter(
      Running running,
      Authentication authentication,
      @ConfigProperty(name = "quarkus.http.host") String listenHost) {
    this.running = running;
    this.authentication = authentication;
    this.listenHost = listenHost;
  }

  void install(@Observes Router router) {
    router.route().order(Integer.MIN_VALUE).handler(this::filter);
  }

  private void filter(RoutingContext context) {
    addStandardHeaders(context.response().headers());
    String path;
    try {
      // As routes match it, so that no spelling is judged as one route and served as another.
      path = context.normalizedPath();
    } catch (IllegalArgumentException e) {
      refuse(context, ApiException.badRequest("The path has a malformed percent escape."));
      return;
    }
    if (RequiredRole.isProbe(path)) {
      context.next();
    } else {
      running.whenStarted(context.vertx().getOrCreateContext(), () -> admitOrRefuse(context, path));
    }
  }

  private void admitOrRefuse(RoutingContext context, String path) {
    Optional<Role> role = RequiredRole.of(context.request().method().name(), path);
    try {
      checkSite(context.request());
      role.ifPresent(least -> require(least, context, path));
    } catch (ApiException refusal) {
      refuse(context, refusal);
      return;
    }
    RequestBody.read(context, role.isPresent() ? MAX_BODY_BYTES : MAX_ANONYMOUS_BODY_BYTES)
        .onComplete(read -> context.next(), tooLarge -> refuse(context, (ApiException) tooLarge));
  }

  private static void refuse(RoutingContext context, ApiException refusal) {
    context.request().resume();
    context
        .response()
        .setStatusCode(refusal.status())
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(refusal.toJson());
  }

  private void checkSite(HttpServerRequest request) {
    URI publicUrl =
        running.configuration().map(current -> current.settings().adminPublicUrl()).orElse(null);
    new SiteCheck(listenHost, publicUrl)
        .check(request.getHeader(HttpHeaders.HOST), request.getHeader(HttpHeaders.ORIGIN));
  }

  private void require(Role role, RoutingContext context, String path) {
    Operator operator = authentication.identify(context.request());
    if (!operator.user().role().includes(role)) {
      String route = Printable.line(context.request().method() + " " + path, 200);
      String reason = "This needs the " + role.name().toLowerCase(Locale.ROOT) + " role.";
      running.backend().audit().note(new AdminEvent(operator.name(), "forbidden", route, reason));
      throw ApiException.forbidden(reason);
    }
    operator.attachTo(context);
  }

  private static void addStandardHeaders(MultiMap headers) {
    headers
        .set("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        .set("X-Content-Type-Options", "nosniff")
        .set("Referrer-Policy", "same-origin")
        .set("Cross-Origin-Resource-Policy", "same-origin")
        .set("Date", DateFormatter.format(Date.from(Instant.now())))
        .set("Cache-Control", "no-store");
  }
}
