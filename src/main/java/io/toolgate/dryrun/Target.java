package io.toolgate.dryrun;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toolgate.config.Configuration;
import io.toolgate.config.ConfigurationFiles;
import io.toolgate.config.Server;
import io.toolgate.decision.Access;
import io.toolgate.document.Values;
import io.toolgate.identity.Caller;
import io.toolgate.identity.ClaimRule;
import io.toolgate.identity.Grant;
import io.toolgate.identity.Identities;
import io.toolgate.pin.Pins;
import io.toolgate.policy.Policy;
import io.toolgate.policy.Taint;
import io.toolgate.policy.read.Policies;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What calls are tried against: a policy on its own, or a configuration with all its policies. */
public sealed interface Target {

  /** Reads a policy, and the lock file beside it if there is one. */
  static Target ofPolicy(Path file) {
    return of(Policies.read(file), file);
  }

  /** The same for a policy that has been read from {@code file}. */
  static Target of(Policy policy, Path file) {
    Path lock = Pins.besidePolicy(file);
    return new OnePolicy(policy, Files.isRegularFile(lock) ? Pins.read(lock) : null);
  }

  /** Reads a configuration. Its secrets need not be present. */
  static Target ofConfiguration(Path file) {
    return new Configured(ConfigurationFiles.check(file));
  }

  Access access(Who who) throws UnknownCallerException;

  Collection<Policy> policies();

  /** Without the candidates. */
  default Collection<Policy> enforced() {
    return policies();
  }

  default Duration taintTtl() {
    return Taint.DEFAULT_TTL;
  }

  /** The server's policy, and those with which grants narrow it. */
  default Collection<Policy> policiesOf(String server) {
    return policies();
  }

  /** Every caller is under the same rules; names only keep their buckets apart. */
  record OnePolicy(Policy policy, @Nullable Pins pins) implements Target {
    @Override
    public Access access(Who who) throws UnknownCallerException {
      if (who.claims() != null) {
        throw new UnknownCallerException(
            "claims mean nothing to a policy on its own",
            "name the configuration that maps them to grants");
      }
      String identity = requireNonNullElse(who.identity(), Caller.ANONYMOUS);
      return new Access(
          requireNonNullElse(who.server(), "server"), identity, Access.under(policy), pins, false);
    }

    @Override
    public Collection<Policy> policies() {
      return List.of(policy);
    }
  }

  /** Callers get the grants that the configuration gives them. */
  record Configured(Configuration configuration) implements Target {
    @Override
    public Access access(Who who) throws UnknownCallerException {
      return server(who.server()).accessOf(caller(who)).knowing(configuration.secrets());
    }

    @Override
    public Collection<Policy> policies() {
      return configuration.policies().values();
    }

    @Override
    public Collection<Policy> enforced() {
      return configuration.servers().keySet().stream()
          .flatMap(name -> policiesOf(name).stream())
          .distinct()
          .toList();
    }

    @Override
    public Duration taintTtl() {
      return configuration.settings().taintTtl();
    }

    @Override
    public Collection<Policy> policiesOf(String name) {
      Server server = requireNonNull(configuration.servers().get(name));
      return Stream.concat(Stream.of(server.policy()), grantPolicies(server).stream()).toList();
    }

    /** The server with this name; without a name, the only one. */
    public Server server(@Nullable String name) throws UnknownCallerException {
      Server server = name == null ? configuration.onlyServer() : configuration.servers().get(name);
      if (server == null) {
        throw unknown("server", name, configuration.servers().keySet());
      }
      return server;
    }

    /** The policies with which grants narrow this server's. */
    public List<Policy> grantPolicies(Server server) {
      Identities identities = configuration.identities();
      Stream<Map<String, List<Grant>>> ofNames =
          identities.names().stream()
              .flatMap(name -> identities.named(name).stream())
              .map(Caller::grantsByServer);
      Stream<Map<String, List<Grant>>> ofClaims =
          identities.issuers().stream()
              .flatMap(issuer -> issuer.rules().stream())
              .map(ClaimRule::grants);
      return Stream.concat(ofNames, ofClaims)
          .flatMap(grants -> grants.getOrDefault(server.name(), List.of()).stream())
          .flatMap(grant -> grant.rules().narrowing().stream())
          .distinct()
          .toList();
    }

    private Caller caller(Who who) throws UnknownCallerException {
      Identities identities = configuration.identities();
      if (who.claims() != null) {
        return identities
            .assuming(who.identity(), who.claims())
            .orElseThrow(
                () ->
                    new UnknownCallerException(
                        "the claims fit no issuer of this configuration",
                        identities.issuers().isEmpty()
                            ? "it has no `oidc` section"
                            : "give the issuer's URL as the `iss` claim"));
      }
      String name =
          who.identity() == null && identities.isOpen() ? Caller.ANONYMOUS : who.identity();
      if (name != null && identities.named(name).isEmpty() && identities.mayInclude(name)) {
        throw new UnknownCallerException(
            "the claims of `" + name + "` are not known, since toolgate keeps none of a token's",
            "give the claims that decide their grants, such as {\"groups\":[\"sales\"]}, with"
                + " --claims or a test's `claims`");
      }
      return Optional.ofNullable(name)
          .flatMap(identities::callingAs)
          .orElseThrow(() -> unknown("identity", name, identities.names()));
    }

    private static UnknownCallerException unknown(
        String kind, @Nullable String name, Collection<String> known) {
      String hint =
          known.isEmpty()
              ? "give the claims of an OIDC subject, with --claims or a test's `claims`"
              : Values.hint(requireNonNullElse(name, ""), known);
      return new UnknownCallerException(
          name == null ? "no " + kind + " is named" : "there is no " + kind + " `" + name + "`",
          hint);
    }
  }
}
