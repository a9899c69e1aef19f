package io.toolgate.admin.access;

import io.toolgate.identity.AdminUser.Role;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Who may call what. A route that changes something and is not named here needs an admin. */
final class RequiredRole {
  private static final Set<String> PROBES =
      Set.of("/q/health", "/q/health/live", "/q/health/ready", "/q/health/started", "/q/metrics");
  private static final Set<String> HARMLESS =
      Set.of("POST /api/v1/explain", "DELETE /api/v1/session");
  private static final Pattern DECIDING =
      Pattern.compile("POST /api/v1/approvals/[^/]+/(approve|reject)");

  private RequiredRole() {}

  static boolean isProbe(String path) {
    return PROBES.contains(path);
  }

  /** Empty for what a browser needs before it has logged in: the console's files, and the login. */
  static Optional<Role> of(String method, String path) {
    String route = method + " " + path;
    if (method.equals("GET") || method.equals("HEAD")) {
      return path.equals("/") || path.startsWith("/console/")
          ? Optional.empty()
          : Optional.of(Role.VIEWER);
    }
    if (route.equals("POST /api/v1/session")) {
      return Optional.empty();
    }
    if (HARMLESS.contains(route)) {
      return Optional.of(Role.VIEWER);
    }
    return Optional.of(DECIDING.matcher(route).matches() ? Role.APPROVER : Role.ADMIN);
  }
}
