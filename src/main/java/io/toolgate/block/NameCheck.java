package io.toolgate.block;

import io.toolgate.audit.RecentCallers;
import io.toolgate.identity.Identities;
import io.toolgate.people.Person;
import io.toolgate.people.Roster;
import io.toolgate.text.CaseFold;
import io.toolgate.text.Suggestions;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Whether a name is anybody's. Any name can be blocked, so a slip or a bare OIDC subject would look
 * like a stop that worked.
 *
 * @param didYouMean the known names that an unknown one may stand for
 * @param unseenSubject whether an unknown name begins with that of an issuer, so that it may be a
 *     person who has yet to call
 */
public record NameCheck(boolean known, List<String> didYouMean, boolean unseenSubject) {
  private static final NameCheck KNOWN = new NameCheck(true, List.of(), false);
  private static final int MAX_SUGGESTIONS = 3;

  /** Shorter names are all one slip apart. */
  private static final int MIN_SLIP_LENGTH = 4;

  /** For a name that was just blocked. It may read the audit log in {@code data}, and so blocks. */
  public static NameCheck ofBlocked(
      String name,
      EmergencyStop.Stopped stop,
      Optional<Identities> identities,
      Roster roster,
      Path data) {
    List<String> configured = identities.map(Identities::names).orElse(List.of());
    if (stop.voidedApprovals() > 0
        || configured.contains(name)
        || roster.person(name).isPresent()) {
      return KNOWN;
    }
    Set<String> names = new LinkedHashSet<>(configured);
    names.addAll(RecentCallers.in(data, name));
    for (Person person : roster.byIdentity().values()) {
      names.add(person.identity());
      names.addAll(person.handles());
    }
    NameCheck check = among(name, names);
    boolean isPossible = identities.filter(all -> all.mayInclude(name)).isPresent();
    return new NameCheck(check.known, check.didYouMean, !check.known && isPossible);
  }

  public static NameCheck among(String name, Collection<String> names) {
    if (names.contains(name)) {
      return KNOWN;
    }
    String folded = CaseFold.fold(name.strip());
    Stream<String> respelled =
        names.stream().filter(other -> (":" + CaseFold.fold(other)).endsWith(":" + folded));
    Stream<String> slip =
        name.length() < MIN_SLIP_LENGTH
            ? Stream.empty()
            : Suggestions.closest(name, names).stream();
    return new NameCheck(
        false, Stream.concat(respelled, slip).distinct().limit(MAX_SUGGESTIONS).toList(), false);
  }
}
