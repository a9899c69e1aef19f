package io.toolgate.identity;

import static java.util.Objects.requireNonNullElse;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.Rules;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everyone whom one configuration lets in. Immutable, and does no I/O. */
public final class Identities {
  private final @Nullable Caller anonymous;
  private final Map<String, Caller> byName = new LinkedHashMap<>();
  private final Map<String, Caller> byTokenHash = new HashMap<>();
  private final List<Issuer> issuers;

  /** An identity that the configuration names. Several tokens allow rotating without a gap. */
  public record Named(String name, List<String> tokenHashes, Map<String, List<Grant>> grants) {}

  private Identities(@Nullable Caller anonymous, List<Named> named, List<Issuer> issuers) {
    this.anonymous = anonymous;
    this.issuers = List.copyOf(issuers);
    for (Named identity : named) {
      String name = identity.name();
      byName.put(name, new Caller(name, identity.grants(), new Caller.Proof.Chosen()));
      for (String hash : identity.tokenHashes()) {
        byTokenHash.put(hash, new Caller(name, identity.grants(), new Caller.Proof.Token(hash)));
      }
    }
  }

  /** Only these get in. With both lists empty, nobody does. */
  public static Identities of(List<Named> named, List<Issuer> issuers) {
    return new Identities(null, named, issuers);
  }

  /** Everyone gets in as {@code anonymous}, under each server's own policy. */
  public static Identities open(Map<String, ? extends Rules> rulesByServer) {
    return open(rulesByServer, List.of());
  }

  /** The same, and a gateway that one of these clients starts calls it by its name. */
  public static Identities open(
      Map<String, ? extends Rules> rulesByServer, Collection<String> clients) {
    Map<String, List<Grant>> grants = new HashMap<>();
    rulesByServer.forEach(
        (server, rules) -> grants.put(server, List.of(new Grant(rules, Map.of()))));
    var anonymous = new Caller(Caller.ANONYMOUS, grants, new Caller.Proof.None());
    List<Named> named = clients.stream().map(name -> new Named(name, List.of(), grants)).toList();
    return new Identities(anonymous, named, List.of());
  }

  /** Whether callers need no token. */
  public boolean isOpen() {
    return anonymous != null;
  }

  /** The names that {@link #named} knows. OIDC subjects are not known ahead. */
  public List<String> names() {
    return Stream.concat(Stream.ofNullable(anonymous).map(Caller::name), byName.keySet().stream())
        .distinct()
        .toList();
  }

  public List<Issuer> issuers() {
    return issuers;
  }

  /** A configured identity, or {@code anonymous} if there are none, without any credential. */
  public Optional<Caller> named(String name) {
    return Optional.ofNullable(
        isOpen() && name.equals(Caller.ANONYMOUS) ? anonymous : byName.get(name));
  }

  /**
   * The same, or a client that names itself with {@code --client}. Without identities any may, and
   * only its own gateway's configuration has the name.
   */
  public Optional<Caller> callingAs(String name) {
    Caller anybody = anonymous;
    return anybody == null || named(name).isPresent() || !NameSyntax.isValid(name)
        ? named(name)
        : Optional.of(new Caller(name, anybody.grantsByServer(), new Caller.Proof.Chosen()));
  }

  /** Whether the configuration provides for this name: it has it, or an issuer with its prefix. */
  public boolean mayInclude(String name) {
    return named(name).isPresent() || issuersOf(name).findAny().isPresent();
  }

  /** The same, or a client may give itself the name. */
  public boolean mayCall(String name) {
    return mayInclude(name) || callingAs(name).isPresent();
  }

  /** An identity's grants for a server; for an OIDC subject, all that its claims might bring. */
  public Stream<Grant> possibleGrants(String name, String server) {
    return Stream.concat(
        callingAs(name).stream().flatMap(caller -> caller.grants(server).stream()),
        issuersOf(name).flatMap(issuer -> issuer.allGrants(server)));
  }

  /** Everybody's grants for a server. */
  public Stream<Grant> allGrants(String server) {
    return Stream.concat(
        names().stream().flatMap(name -> possibleGrants(name, server)),
        issuers.stream().flatMap(issuer -> issuer.allGrants(server)));
  }

  private Stream<Issuer> issuersOf(String name) {
    return issuers.stream().filter(issuer -> name.startsWith(issuer.identityOf("")));
  }

  /**
   * The caller that a token with these claims would be, for explaining and testing; nothing is
   * verified. The issuer is the prefix of {@code identity} ({@code issuer:subject}), else the one
   * in the {@code iss} claim, else the only one.
   */
  public Optional<Caller> assuming(@Nullable String identity, JsonValue claims) {
    String subject =
        identity != null ? identity : requireNonNullElse(claims.text("sub"), "someone");
    for (Issuer issuer : issuers) {
      if (identity != null && identity.startsWith(issuer.identityOf(""))) {
        return Optional.of(issuer.assuming(subject.substring(subject.indexOf(':') + 1), claims));
      }
    }
    String url = claims.text("iss");
    return issuers.stream()
        .filter(issuer -> url == null ? issuers.size() == 1 : issuer.url().equals(url))
        .findFirst()
        .map(issuer -> issuer.assuming(subject, claims));
  }

  /**
   * The same caller with the grants of this configuration, or empty if its token was revoked or its
   * issuer is no longer trusted. For streams that outlive a reload.
   */
  public Optional<Caller> readmit(Caller caller) {
    if (caller.proof() instanceof Caller.Proof.AccessToken token) {
      return issuerAt(token.issuer().url())
          .filter(issuer -> issuer.accepts(token.claims()))
          .map(issuer -> issuer.caller(token.claims(), token.expiry()))
          .filter(now -> now.name().equals(caller.name()));
    }
    if (caller.proof() instanceof Caller.Proof.Token token) {
      return withTokenHash(token.sha256()).filter(now -> now.name().equals(caller.name()));
    }
    return named(caller.name());
  }

  /** The hashes of each configured identity's tokens. */
  public Map<String, Set<String>> tokenHashes() {
    Map<String, Set<String>> hashes = new HashMap<>();
    byTokenHash.forEach(
        (hash, caller) -> hashes.computeIfAbsent(caller.name(), none -> new HashSet<>()).add(hash));
    return hashes;
  }

  /** Whether an agent has this token, which must then never work on the admin port. */
  public boolean hasTokenHash(String hash) {
    return byTokenHash.containsKey(hash);
  }

  @Nullable Caller anonymous() {
    return anonymous;
  }

  Optional<Caller> withTokenHash(String hash) {
    return Optional.ofNullable(byTokenHash.get(hash));
  }

  Optional<Issuer> issuerAt(@Nullable String url) {
    return issuers.stream().filter(issuer -> issuer.url().equals(url)).findFirst();
  }
}
