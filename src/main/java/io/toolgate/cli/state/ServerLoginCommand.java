package io.toolgate.cli.state;

import static java.util.Objects.requireNonNull;

import io.toolgate.adopt.Laptop;
import io.toolgate.cli.support.CliException;
import io.toolgate.cli.target.ProxyOption;
import io.toolgate.config.ConfigurationFiles;
import io.toolgate.edit.ServerEdits;
import io.toolgate.identity.Identities;
import io.toolgate.login.LoginTarget;
import io.toolgate.text.Printable;
import io.toolgate.upstream.UpstreamSpec;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code login} and {@code logout} share: which login is meant. */
abstract class ServerLoginCommand extends StateCommand {
  @Parameters(arity = "0..1", paramLabel = "SERVER", description = "A server that has `oauth`.")
  private @Nullable String server;

  @Option(
      names = "--upstream",
      paramLabel = "URL",
      description = "In place of SERVER, for `run`, `scan` and `init` with that --upstream.")
  private @Nullable String url;

  @Option(
      names = "--upstream-ca",
      paramLabel = "FILE",
      description = "With --upstream: PEM certificates to trust.")
  private @Nullable Path ca;

  @Mixin private ProxyOption proxy = new ProxyOption();

  @Option(
      names = "--identity",
      paramLabel = "NAME",
      description = "Whose login, for a server with `login: per_identity`.")
  private @Nullable String identity;

  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "Your name in the audit log (default: your user name).")
  String actor = System.getProperty("user.name", "");

  /** Call it after {@link #target}, which finds out whether a configuration counts. */
  final CommandLogins logins() {
    return new CommandLogins(store.config(), store.flags(), err());
  }

  final LoginTarget target() {
    if (actor.isBlank()) {
      throw new CliException("say who you are with --as NAME");
    } else if ((server == null) == (url == null)) {
      throw new CliException("give either a server's name, or --upstream URL");
    }
    LoginTarget target = server == null ? ofFlags(requireNonNull(url)) : configured(server);
    if (target.settings().isPerIdentity() != (identity != null)) {
      throw new CliException(
          identity == null
              ? "each identity has its own login to " + server + "; say whose with --identity NAME"
              : "all callers share one login to this server; leave out --identity");
    }
    return identity == null
        ? target
        : new LoginTarget(target.server(), target.spec(), identityFor(identity));
  }

  /** Whether the identity must be one that can call. */
  abstract boolean needsKnownIdentity();

  private String identityFor(String typed) {
    try (OpenState open = openToRead()) {
      String name = identityOf(typed, open.roster());
      Identities known = configuredIdentities().orElse(null);
      if (needsKnownIdentity() && known != null) {
        checkCanCall(name, known);
      }
      return name;
    }
  }

  /** Without identities any client may name itself, so a name that is not known can still call. */
  private void checkCanCall(String name, Identities known) {
    if (known.mayInclude(name)
        && known.possibleGrants(name, requireNonNull(server)).findAny().isPresent()) {
      return;
    } else if (!known.isOpen()) {
      throw new CliException(
          Printable.line("no identity `" + name + "` has a grant for " + server));
    } else if (!known.mayCall(name)) {
      throw new CliException(
          "no call would use this login: the configuration has no identities, and `%s` cannot be the name of a client; add `identities` or `oidc`, or name a client or `anonymous`"
              .formatted(Printable.line(name, 200)));
    }
    err()
        .printf(
            "toolgate: the configuration has no identities, so only a gateway run with `--stdio --client %s` uses this login; callers over HTTP are `anonymous`%n",
            name);
  }

  private LoginTarget ofFlags(String address) {
    store.ofFlagForm();
    try {
      var spec =
          new UpstreamSpec.Http(
              UpstreamSpec.Http.parseUrl(address),
              Map.of(),
              UpstreamSpec.Transport.AUTO,
              ca,
              proxy.proxies(System::getenv));
      return LoginTarget.ofFlags(spec)
          .orElseThrow(() -> new CliException("a login needs an https URL, or a loopback address"));
    } catch (IllegalArgumentException e) {
      throw new CliException("cannot use this server: " + e.getMessage());
    }
  }

  private LoginTarget configured(String name) {
    Path file = store.config();
    if (file == null) {
      throw new CliException("name the configuration that has this server with --config");
    }
    ServerEdits.requireKnown("server", name, ConfigurationFiles.check(file).servers().keySet());
    UpstreamSpec spec =
        ConfigurationFiles.upstream(
            file, name, () -> Laptop.upstreamOf(name, file, System.getenv()), System.getenv());
    return LoginTarget.of(name, spec, "")
        .orElseThrow(
            () ->
                new CliException(name + " has no login; add `oauth: {}` to its entry in " + file));
  }
}
