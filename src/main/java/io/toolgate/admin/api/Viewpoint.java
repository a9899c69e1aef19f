package io.toolgate.admin.api;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.toolgate.admin.ApiException;
import io.toolgate.block.Blocks;
import io.toolgate.config.Configuration;
import io.toolgate.config.Server;
import io.toolgate.decision.Access;
import io.toolgate.decision.Blocked;
import io.toolgate.exemption.Exemptions;
import io.toolgate.identity.Caller;
import io.toolgate.identity.Identities;
import io.toolgate.json.JsonValue;
import io.toolgate.policy.Carried;
import io.toolgate.taint.TaintStore;
import io.toolgate.text.Printable;
import io.vertx.core.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A server as one identity meets it. */
final class Viewpoint {
  private Viewpoint() {}

  /** With neither identity nor claims, this is the server's own policy, which no grant narrows. */
  static Access of(
      Configuration configuration,
      String serverName,
      @Nullable String identity,
      @Nullable JsonValue claims) {
    Server server = server(configuration, serverName);
    if (identity == null && claims == null) {
      return new Access(
              serverName,
              Caller.ANONYMOUS,
              Access.under(server.policy()),
              server.pins(),
              server.shadow())
          .knowing(configuration.secrets());
    }
    Identities identities = configuration.identities();
    Optional<Caller> caller =
        claims != null
            ? identities.assuming(identity, claims)
            : identities.callingAs(requireNonNull(identity));
    String missing =
        claims != null
            ? "No OIDC issuer fits this identity and these claims."
            : "The configuration names no identity `%s`. For an OIDC subject, give its claims."
                .formatted(Printable.line(String.valueOf(identity), 100));
    return server
        .accessOf(caller.orElseThrow(() -> ApiException.notFound(missing)))
        .knowing(configuration.secrets());
  }

  /** Adds the identity's exceptions. As with a block, a policy on its own may be nobody's. */
  static Access now(Configuration configuration, Exemptions exemptions, Access access) {
    return configuration.identities().mayCall(access.identity())
        ? configuration.withExemptions(access, exemptions)
        : access;
  }

  /** A policy on its own is nobody's, unless everybody is {@code anonymous}. */
  static Blocked blocked(Configuration configuration, Blocks blocks, Access access) {
    Blocked blocked = blocks.of(access.identity(), configuration.settings().failOpen());
    return blocked == Blocked.YES && !configuration.identities().mayCall(access.identity())
        ? Blocked.NO
        : blocked;
  }

  /** Likewise for taints. */
  static Future<Carried> carried(Configuration configuration, TaintStore taints, Access access) {
    return configuration.identities().mayCall(access.identity())
        ? taints.carriedBy(access.identity())
        : succeededFuture(Carried.NOTHING);
  }

  static Server server(Configuration configuration, String name) {
    Server server = configuration.servers().get(name);
    if (server == null) {
      throw ApiException.notFound("There is no server `" + Printable.line(name, 100) + "`.");
    }
    return server;
  }
}
