package io.toolgate.admin.access;

import io.toolgate.approval.Approver;
import io.toolgate.identity.AdminUser;
import io.vertx.ext.web.RoutingContext;
import java.util.Objects;

/**
 * Who is behind a request.
 *
 * @param inEveryGroup whether a rule's {@code approvers} do not restrict them
 */
public record Operator(AdminUser user, boolean inEveryGroup) {
  private static final String KEY = Operator.class.getName();

  /** The operator whom {@link AccessFilter} let through. */
  public static Operator of(RoutingContext request) {
    return Objects.requireNonNull(request.get(KEY), "a public route has no operator");
  }

  public String name() {
    return user.name();
  }

  public Approver asApprover() {
    return new Approver(user.name(), user.groups(), inEveryGroup);
  }

  void attachTo(RoutingContext request) {
    request.put(KEY, this);
  }
}
