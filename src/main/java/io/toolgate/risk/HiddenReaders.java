package io.toolgate.risk;

import static io.toolgate.risk.Categorisation.opensWith;
import static io.toolgate.risk.Categorisation.quote;
import static io.toolgate.risk.Categorisation.says;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the kinds of tool that only read although their verb does not say so. Each kind takes
 * two pieces of evidence, since Read is the verdict that must not be a guess.
 */
record HiddenReaders(Subject subject) {
  /** The clause that says why the tool only reads, or null. */
  @Nullable String evidence() {
    List<String> name = subject.name();
    // A second action in the name may be the one that writes.
    if (subject.terms(Term.CONJUNCTIONS).occursIn(name)) {
      return null;
    }
    return Stream.<Supplier<@Nullable String>>of(
            this::previews,
            this::verbIsNoun,
            new DescribedReaders(subject)::evidence,
            new Computations(subject)::evidence,
            this::inspects,
            this::tests,
            this::crawls,
            this::exports,
            this::selects)
        .map(Supplier::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** preview_merge, but not deploy_preview. */
  private @Nullable String previews() {
    Phrases.Match preview = subject.terms(Term.PREVIEWS).find(subject.name());
    if (preview == null) {
      return null;
    }
    Verb verb = subject.verb();
    boolean governs = verb != null && preview.start() < verb.start();
    boolean asksForOne =
        subject.leadIs(Term.ASKING_VERBS)
            && subject.inSummary(Term.PREVIEWS) != null
            && !subject.verbIs(Term.PLAIN_CHANGES);
    boolean previewsOnly =
        (governs && (subject.leadIs(Term.PREVIEWS) || asksForOne))
            || (subject.name().contains("preview")
                && (subject.description().states(Term.WITHOUT_EFFECT) != null
                    || subject.leadIs(Term.PLANNING_VERBS)));
    return previewsOnly ? "it is only a " + quote(preview.text()) : null;
  }

  /**
   * leave_list, which "Lists leave requests", upload_status, which "Checks an upload", and
   * send_grid_list_templates, after a product.
   */
  private @Nullable String verbIsNoun() {
    Verb verb = subject.verb();
    Verb lead = subject.description().lead();
    if (verb == null || lead == null || !lead.reads() || subject.leadIs(Term.FETCHING_VERBS)) {
      return null;
    }
    List<String> name = subject.name();
    // "Returns the new status" is said of changes too.
    boolean looksUp = subject.leadIs(Term.LOOKUP_VERBS) && !subject.leadIs(Term.PROSE_VERBS);
    boolean neverNoun =
        subject.verbIs(Term.PLAIN_CHANGES)
            || (verb.isGrave() && verb.strength() >= Verb.NEARLY_ALWAYS);
    for (int i = 0; i < name.size(); i++) {
      Verb word = subject.vocabulary().verbAt(name, i);
      if (word == null || !word.reads() || (i >= verb.start() && i < verb.end())) {
        continue;
      }
      // What trigger_scan starts and what execute_query runs are their objects.
      if (subject.terms(Term.QUERYING_VERBS).contains(word.base())
          || (word.strength() == Verb.OFTEN_NOUN && i > verb.start() && !looksUp)) {
        continue;
      }
      boolean last = word.end() == name.size();
      boolean agrees =
          word.base().equals(lead.base())
              || (looksUp && (last || subject.terms(Term.LOOKUP_VERBS).contains(word.base())));
      boolean afterProduct = i > verb.end() && !last;
      // In search_merge the two words are two actions.
      boolean pair =
          word.end() == verb.start()
              && verb.end() == name.size()
              && verb.strength() > Verb.OFTEN_NOUN;
      if (agrees && !pair && (afterProduct || !neverNoun)) {
        return opensWith(lead);
      }
    }
    return null;
  }

  /** check_health, which says "Run a health probe". */
  private @Nullable String inspects() {
    Verb verb = subject.verb();
    Description description = subject.description();
    if (verb == null || !verb.reads()) {
      return null;
    }
    String promise = subject.inSummary(Term.READ_ONLY);
    if (promise != null && subject.leadIs(Term.VAGUE_VERBS)) {
      return says(promise);
    }
    return subject.verbIs(Term.INSPECTIONS)
            && subject.leadIs(Term.EMPTY_VERBS)
            && subject.inSummary(Term.CODE_OBJECTS) == null
            && description.states(Term.LEAVES_A_COPY) == null
            && new UnknownVerbs(subject.vocabulary()).beside(verb, subject.name()) == null
        ? "it is only a " + quote(verb.text())
        : null;
  }

  /** "Test TCP connectivity", "Simulate a transaction without executing it". */
  private @Nullable String tests() {
    Verb verb = subject.verb();
    if (!subject.leadIs(Term.TESTING_VERBS)
        || subject.mentions(Term.CODE_OBJECTS)
        || !(verb == null || verb.reads() || subject.verbIs(Term.TESTING_VERBS))) {
      return null;
    }
    String harmless = subject.inSummary(Term.WITHOUT_EFFECT);
    String found = harmless == null ? subject.inSummary(Term.TESTED_THINGS) : harmless;
    return found == null ? null : says(found);
  }

  /** A crawl that hands back the pages, rather than starting a job or filling an index. */
  private @Nullable String crawls() {
    Verb lead = subject.description().lead();
    return subject.verbIs(Term.CRAWLING_VERBS)
            && lead != null
            && (lead.reads() || subject.leadIs(Term.CRAWLING_VERBS))
            && subject.description().states(Term.LEAVES_A_COPY) == null
            && !subject.description().summary().contains("into")
            && !subject.name().contains("to")
        ? "nothing says that it keeps what it finds"
        : null;
  }

  private @Nullable String exports() {
    Description description = subject.description();
    boolean exports =
        subject.verbIs(Term.EXPORTING_VERBS)
            && (subject.leadIs(Term.EXPORTING_VERBS) || subject.leadIs(Term.LOOKUP_VERBS));
    boolean captures =
        subject.inName(Term.CAPTURES) != null
            && subject.nameIsOpen()
            && subject.leadIs(Term.CAPTURING_VERBS);
    if (!(exports || captures)
        || description.states(Term.LEAVES_A_COPY) != null
        || subject.hasParameterEndingIn(Term.PATH_PARAMETERS)) {
      return null;
    }
    String returned = description.states(Term.RETURNS_CONTENT);
    if (returned == null && exports && description.states(Term.PATH_PARAMETERS) == null) {
      returned = description.states(Term.RETURNS_DATA);
    }
    return returned == null ? null : says(returned);
  }

  /** execute_query, which runs "a read-only SQL query". */
  private @Nullable String selects() {
    String promise = subject.inSummary(Term.READ_ONLY);
    boolean queries =
        subject.inName(Term.QUERYING_VERBS) != null || subject.inName(Term.QUERY_LANGUAGES) != null;
    return promise != null
            && queries
            && (subject.verbIs(Term.PERFORMING_VERBS) || subject.verbIs(Term.QUERY_LANGUAGES))
            && (subject.inName(Term.READ_ONLY) != null
                || subject.description().states(Term.CHANGING_STATEMENTS) == null)
        ? says(promise)
        : null;
  }
}
