package io.toolgate.config;

import io.toolgate.audit.RecentCallers;
import io.toolgate.decision.Access;
import io.toolgate.exemption.Leeway;
import io.toolgate.exemption.NotExemptableException;
import io.toolgate.identity.Identities;
import io.toolgate.text.Suggestions;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a configuration has to say about exceptions: whose they can be, and whether one counts. */
public record ExemptionTerms(Configuration configuration) {

  /** Whether an exception that has not expired has any effect, and if not, why. */
  public enum Effect {
    IN_FORCE,
    RULE_CHANGED,
    NO_GRANT,
    TURNED_OFF,
    /** The configuration is not known, or has no such server. Another gateway's may. */
    UNKNOWN
  }

  /**
   * What an exception is worked out from. The identity may be left out if only one has a grant.
   *
   * @throws NotExemptableException if there can be none
   */
  public Access access(String serverName, @Nullable String identity) {
    Server server = configuration.servers().get(serverName);
    if (!configuration.settings().exceptions()) {
      throw new NotExemptableException("the configuration says `exceptions: false`");
    } else if (server == null) {
      throw unknown("server", serverName, configuration.servers().keySet());
    }
    Identities identities = configuration.identities();
    if (identity != null && !identities.mayCall(identity)) {
      throw unknown("identity", identity, identities.names());
    }
    return configuration.possibleAccess(server, identity == null ? onlyGrantee(server) : identity);
  }

  /**
   * For a name that is typed, not taken from a record. Without identities a client may have any, so
   * only the audit log in {@code data} shows a slip. This blocks.
   *
   * @throws NotExemptableException if nobody is known by the name
   */
  public void checkKnown(@Nullable String identity, Path data) {
    Identities identities = configuration.identities();
    if (identity == null || !identities.isOpen() || identities.mayInclude(identity)) {
      return;
    }
    Set<String> names = new LinkedHashSet<>(identities.names());
    names.addAll(RecentCallers.in(data, identity));
    if (!names.contains(identity)) {
      throw new NotExemptableException(
          "the configuration has no identity `%s`, and no client of that name has called lately%s"
              .formatted(identity, Suggestions.didYouMean(identity, names)));
    }
  }

  public Effect effectOf(Leeway leeway) {
    Server server = configuration.servers().get(leeway.server());
    if (server == null) {
      return Effect.UNKNOWN;
    } else if (!configuration.settings().exceptions()) {
      return Effect.TURNED_OFF;
    }
    Access access = configuration.possibleAccess(server, leeway.identity());
    if (access.grants().isEmpty()) {
      return Effect.NO_GRANT;
    }
    return leeway.fits(access) ? Effect.IN_FORCE : Effect.RULE_CHANGED;
  }

  private String onlyGrantee(Server server) {
    Identities identities = configuration.identities();
    List<String> grantees =
        identities.names().stream()
            .filter(name -> identities.possibleGrants(name, server.name()).findAny().isPresent())
            .toList();
    if (grantees.size() != 1 || !identities.issuers().isEmpty()) {
      throw new NotExemptableException("say which identity the exception is for");
    }
    return grantees.get(0);
  }

  private static NotExemptableException unknown(
      String kind, String name, Collection<String> known) {
    return new NotExemptableException(
        "the configuration has no %s `%s`%s"
            .formatted(kind, name, Suggestions.didYouMean(name, known)));
  }
}
