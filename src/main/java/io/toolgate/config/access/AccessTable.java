package io.toolgate.config.access;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.config.Configuration;
import io.toolgate.config.Server;
import io.toolgate.document.Values;
import io.toolgate.identity.Caller;
import io.toolgate.identity.Identities;
import io.toolgate.json.JsonValue;
import io.toolgate.json.Row;
import io.toolgate.policy.Category;
import io.toolgate.policy.match.Glob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row for each tool that each identity and each claim can call. */
public final class AccessTable {
  public static final List<String> COLUMNS =
      List.of("who", "kind", "server", "tool", "category", "access", "rule", "limits");

  /** Which rows are wanted. In a name, {@code *} stands for any text. */
  public record Filter(
      @Nullable String who,
      @Nullable String server,
      @Nullable String tool,
      @Nullable Category category) {}

  private final List<Holder> holders;
  private final List<Server> servers;
  private final Filter filter;
  private final @Nullable String person;
  private final @Nullable Caller client;
  private final boolean exceptions;

  /**
   * @throws IllegalArgumentException if the filter names a holder or a server that is not there
   */
  public AccessTable(Configuration configuration, Filter filter) {
    Map<String, Holder> all = Holder.all(configuration.identities());
    String who = filter.who();
    this.client =
        who == null || all.containsKey(who)
            ? null
            : configuration.identities().callingAs(who).orElse(null);
    if (client != null) {
      all.put(client.name(), Holder.of(client));
    }
    this.person = who != null && isSubject(who, configuration.identities()) ? who : null;
    this.holders =
        pick(
            "identity or claim",
            person == null ? who : person.substring(0, person.indexOf(':') + 1) + "*",
            all);
    this.servers = pick("server", filter.server(), configuration.servers());
    this.filter = filter;
    this.exceptions = configuration.settings().exceptions();
  }

  /** Shows each row to {@code visitor} for as long as it returns true. */
  public void rows(Predicate<Row> visitor) {
    for (Holder holder : holders) {
      for (Server server : servers) {
        var reach = new Reach(server, holder.grants(server.name()));
        for (String tool : reach.tools()) {
          for (Category category : isWanted(tool) ? categories(reach, tool) : List.<Category>of()) {
            Reach.Way way = reach.to(tool, category);
            if (way.level() != Reach.Level.NONE
                && !visitor.test(row(holder, server, tool, category, way))) {
              return;
            }
          }
        }
      }
    }
  }

  /** What a reader must know so as not to be misled by the rows. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (person != null) {
      notes.add(
          ("The claims of %s are not known, since toolgate keeps none of a token's. These are the"
                  + " rows of all that issuer's claims; only those in their token apply.")
              .formatted(person));
    }
    if (client != null) {
      notes.add(
          "The configuration has no identities, so %s has the access that any caller has."
              .formatted(client.name()));
    }
    String unpinned = names(server -> server.pins() == null);
    if (!unpinned.isEmpty()) {
      notes.add(
          ("Without a lock file, the tools of %s and their categories are not known. The rows have"
                  + " the policy's names and patterns, whatever their category, and * for any other"
                  + " tool. `toolgate pin accept` makes a lock file.")
              .formatted(unpinned));
    }
    String shadowed = names(Server::shadow);
    if (!shadowed.isEmpty()) {
      notes.add(
          "Shadow mode is on for %s: any grant can call any tool there, also a read-only one."
              .formatted(shadowed));
    }
    notes.add(
        exceptions
            ? "This is what the configuration gives. Blocks and exceptions are not counted."
            : "This is what the configuration gives. Blocks are not counted.");
    return notes;
  }

  /** Such as {@code corp:00u1}. Base64 may end in {@code =}, where a claim has a value after it. */
  private static boolean isSubject(String who, Identities identities) {
    return identities.mayInclude(who)
        && identities.named(who).isEmpty()
        && !Glob.isPattern(who)
        && !who.matches(".*=[^=].*");
  }

  /** A pattern in a row may stand for a tool that is asked for. */
  private boolean isWanted(String tool) {
    String wanted = filter.tool();
    return wanted == null || new Glob(wanted).commonPattern(new Glob(tool)).isPresent();
  }

  /** Null stands for a category that is unknown, and may be the one that is asked for. */
  private List<@Nullable Category> categories(Reach reach, String tool) {
    List<@Nullable Category> categories = new ArrayList<>();
    if (reach.turnsOnCategory(tool)) {
      categories.addAll(Arrays.asList(Category.values()));
    } else {
      categories.add(reach.pinned(tool));
    }
    categories.removeIf(
        one -> one != null && filter.category() != null && one != filter.category());
    return categories;
  }

  private static Row row(
      Holder holder, Server server, String tool, @Nullable Category category, Reach.Way way) {
    ObjectNode row =
        JsonNodeFactory.instance
            .objectNode()
            .put("who", holder.name())
            .put("kind", holder.isClaim() ? "claim" : "identity")
            .put("server", server.name())
            .put("tool", tool)
            .put("category", category == null ? "unknown" : category.key())
            .put("access", way.level().label())
            .put("rule", way.rule());
    way.limits().forEach(row.putArray("limits")::add);
    return new Row(COLUMNS, JsonValue.of(row.toString()));
  }

  private String names(Predicate<Server> test) {
    return String.join(", ", servers.stream().filter(test).map(Server::name).toList());
  }

  /** A misspelled name must not pass for somebody who can call nothing. */
  private static <T> List<T> pick(String what, @Nullable String wanted, Map<String, T> known) {
    var pattern = new Glob(wanted == null ? "*" : wanted);
    Stream<String> names = known.keySet().stream().filter(pattern::matches);
    List<T> picked = names.map(known::get).toList();
    if (wanted != null && picked.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no %s `%s`; %s".formatted(what, wanted, Values.hint(wanted, known.keySet())));
    }
    return picked;
  }
}
