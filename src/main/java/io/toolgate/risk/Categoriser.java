package io.toolgate.risk;

import static io.toolgate.policy.Category.DESTRUCTIVE;
import static io.toolgate.policy.Category.EXECUTE;
import static io.toolgate.policy.Category.OTHER;
import static io.toolgate.policy.Category.READ;
import static io.toolgate.policy.Category.WRITE;
import static io.toolgate.risk.Categorisation.described;
import static io.toolgate.risk.Categorisation.quote;
import static io.toolgate.risk.Categorisation.takes;
import static io.toolgate.risk.Confidence.HIGH;
import static io.toolgate.risk.Confidence.LOW;
import static io.toolgate.risk.Confidence.MEDIUM;

import io.toolgate.text.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides a tool's category: the verb proposes one, and further evidence mostly raises it. */
final class Categoriser {
  private final Subject subject;
  private final Description description;

  private Categoriser(Subject subject) {
    this.subject = subject;
    this.description = subject.description();
  }

  static Categorisation categorise(Subject subject) {
    return new Categoriser(subject).decide();
  }

  private Categorisation decide() {
    Categorisation finding = fromVerb();
    String harmless = finding.reads() ? null : new HiddenReaders(subject).evidence();
    if (harmless != null) {
      finding = finding.overruledBy(new Categorisation(READ, MEDIUM, harmless));
    }
    finding = raise(finding, furtherAction(finding));
    finding = raise(finding, new ParameterActions(subject).selectableAction());
    finding = raise(finding, isChange(finding) ? null : new SideEffects(subject).find());
    finding = raise(finding, callersCode(finding));
    finding = raise(finding, irreversible(finding));
    finding = raise(finding, finding.reads() ? null : new Money(subject).find());
    finding = raise(finding, new Money(subject).paidCall());
    // Last, so that the reason quotes the server's own claim only where nothing else decided.
    finding = raise(finding, annotations(finding));
    // Writers hide behind check, scan or suggest far more often than behind get or list.
    return finding.reads() && !subject.verbIs(Term.SURE_LOOKUPS)
        ? new Categorisation(READ, MEDIUM, finding.reason())
        : finding;
  }

  private static Categorisation raise(Categorisation finding, @Nullable Categorisation evidence) {
    return evidence != null && evidence.outranks(finding) ? finding.overruledBy(evidence) : finding;
  }

  private Categorisation fromVerb() {
    NameReader.Reading name = subject.reading();
    Verb lead = description.lead();
    if (name == null) {
      return lead == null
              || (lead.reads() && (lead.strength() < Verb.USUALLY || subject.givesBack()))
          ? new Categorisation(
              OTHER, LOW, "neither the name nor the description has a verb that settles it")
          : opensWith(lead, lead.strength() >= Verb.USUALLY ? MEDIUM : LOW);
    }
    Categorisation named = name.finding();
    Phrases.Match association = subject.vocabulary().get(Term.ASSOCIATIONS).find(subject.name());
    if (subject.verbIs(Term.DETACHING_VERBS) && association != null) {
      return new Categorisation(
          WRITE,
          MEDIUM,
          named.reason() + " with " + quote(association.text()) + ", which can be undone");
    }
    if (name.doubt() != null
        && (lead == null
            ? !description.opensWithNoun()
            : !lead.reads() && !overrules(lead, name))) {
      return new Categorisation(
          OTHER,
          LOW,
          named.reason()
              + ", but "
              + quote(Printable.line(name.doubt(), Description.MAX_QUOTED))
              + " may be an unknown verb");
    }
    if (lead == null) {
      String unknown = description.unknownVerb();
      // In zorp_list, "Zorp a list", the reading word is the object.
      if (unknown != null
          && named.reads()
          && (name.verb().strength() < Verb.USUALLY
              || opensWithEffect()
              || subject.name().subList(0, name.verb().start()).contains(unknown))) {
        return new Categorisation(
            OTHER, LOW, "the description opens with " + quote(unknown) + ", an unknown verb");
      }
      return named;
    }
    if (lead.base().equals(name.verb().base()) && named.reads()) {
      // "Convert" opens the description of convert_time too, and means no more there.
      return named.and(HIGH, opensWith(lead, HIGH).reason());
    }
    if (lead.category() == named.category()) {
      return named.and(name.tentative() ? MEDIUM : HIGH, opensWith(lead, HIGH).reason());
    }
    return overrules(lead, name)
        ? named.overruledBy(
            opensWith(lead, lead.reads() || lead.strength() >= Verb.USUALLY ? MEDIUM : LOW))
        : named;
  }

  /** Whether the description's first verb counts for more than a name that disagrees with it. */
  private boolean overrules(Verb lead, NameReader.Reading name) {
    Verb verb = name.verb();
    if (lead.reads()) {
      boolean fetches = subject.vocabulary().get(Term.FETCHING_VERBS).contains(lead.base());
      boolean open =
          name.tentative()
              || (subject.verbIs(Term.OPEN_VERBS) && !description.summary().contains("new"))
              || (subject.verbIs(Term.PERFORMING_VERBS)
                  && subject.leadIs(Term.PERFORMING_VERBS)
                  && subject.inName(Term.LOOKUPS) != null);
      // report_status tells the server something.
      boolean reports = verb.base().equals("report") && lead.base().equals("report");
      return open && lead.strength() >= Verb.USUALLY && !fetches && !reports;
    }
    if (verb.reads()) {
      return !isObject(lead, verb)
          && !isMeans(verb)
          && (verb.strength() < Verb.USUALLY
              || ((lead.strength() >= Verb.USUALLY || isRepeated(lead, verb) || opensWithEffect())
                  && !description.isLight(lead))
              || makesSomething(lead));
    }
    if (name.tentative()) {
      return lead.strength() > verb.strength() && !description.isLight(lead);
    }
    return subject.verbIs(Term.VAGUE_VERBS)
        && lead.strength() >= Verb.NEARLY_ALWAYS
        && lead.outranks(verb);
  }

  /** display_select, described as "Select a file". */
  private boolean isRepeated(Verb lead, Verb verb) {
    List<String> name = subject.name();
    return name.subList(verb.end(), name.size()).contains(lead.base())
        && description.usesAsVerb(lead)
        && !subject.surelyReads();
  }

  /** analyze_order, described as "Places a hold on the stock". */
  private boolean opensWithEffect() {
    List<String> words = description.summary();
    return words.size() > 1
        && Words.isPlural(words.get(0))
        && List.of("a", "an", "the").contains(words.get(1))
        && !subject.leadIs(Term.PRESENTING_VERBS)
        && !subject.leadIs(Term.REFORMING_VERBS)
        && !subject.surelyReads();
  }

  /** find_duplicates, described as "Duplicate photos". */
  private boolean isObject(Verb lead, Verb verb) {
    List<String> name = subject.name();
    return verb.strength() >= Verb.USUALLY
        && !description.usesAsVerb(lead)
        && name.subList(verb.end(), name.size()).contains(lead.base() + "s");
  }

  /** get_logs, described as "Connect to the server and fetch its logs". */
  private boolean isMeans(Verb verb) {
    return verb.strength() >= Verb.USUALLY
        && subject.leadIs(Term.ENABLING_VERBS)
        && subject.inSummary(Term.LOOKUP_VERBS) != null;
  }

  /** "Start the server" and "Generate a new key", but not "Start a search" or "Send a question". */
  private boolean makesSomething(Verb lead) {
    List<String> summary = description.summary();
    List<String> object = summary.subList(lead.end(), Math.min(summary.size(), lead.end() + 2));
    return object.equals(List.of("a", "new"))
        || (subject.leadIs(Term.ACTING_VERBS)
            && description.usesAsVerb(lead)
            && subject.inSummary(Term.LOOKUPS) == null
            && subject.inSummary(Term.QUESTIONS) == null);
  }

  private @Nullable Categorisation furtherAction(Categorisation sofar) {
    if (isChange(sofar) && !subject.verbIs(Term.VAGUE_VERBS)) {
      return null;
    }
    FurtherActions further = subject.furtherActions();
    Verb verb = further.secondAction();
    if (verb == null && !isChange(sofar)) {
      verb = further.laterAction(subject.verb());
    }
    if (verb == null && !isChange(sofar)) {
      verb = new PassingActions(subject).find();
    }
    return verb == null ? null : described(verb.category(), verb.text());
  }

  /** A tool that runs what the caller writes can do whatever that language can. */
  private @Nullable Categorisation callersCode(Categorisation sofar) {
    // A caller who can pass read_only can also turn it off.
    boolean optional = subject.parameter(Term.READ_ONLY) != null;
    if (!isChange(sofar) && !optional && description.states(Term.READ_ONLY) != null) {
      return null;
    }
    String arbitrary = description.states(Term.RUNS_CODE);
    if (arbitrary != null) {
      return described(EXECUTE, arbitrary);
    }
    Verb lead = description.lead();
    String code =
        lead != null && lead.category() == EXECUTE ? subject.inSummary(Term.CODE_OBJECTS) : null;
    if (lead != null && code != null) {
      return new Categorisation(
          EXECUTE, MEDIUM, "the description says " + quote(lead.text()) + " and " + quote(code));
    }
    boolean open =
        sofar.category() == OTHER
            || (sofar.reads() && (optional || subject.verb() == null))
            || (sofar.reads() && subject.verbIs(Term.JUDGING_VERBS))
            || subject.verbIs(Term.QUERYING_VERBS);
    for (Term term : List.of(Term.COMMAND_PARAMETERS, Term.STATEMENT_PARAMETERS)) {
      String parameter = open ? subject.parameter(term) : null;
      if (parameter != null) {
        return takes(EXECUTE, parameter);
      }
    }
    // query_stats tells of queries, and runs none.
    if (!subject.verbIs(Term.QUERYING_VERBS)
        || ((subject.namesReport() || subject.nameEndsIn(Term.ASKING_VERBS))
            && subject.leadIs(Term.LOOKUP_VERBS))) {
      return null;
    }
    String language = subject.inNameOrSummary(Term.QUERY_LANGUAGES);
    boolean structured =
        language != null
            && subject.terms(Term.DATABASES).contains(language)
            && subject.mentions(Term.STRUCTURED_QUERIES)
            && !subject.description().summary().contains("sql");
    return language == null || structured
        ? null
        : new Categorisation(EXECUTE, LOW, "a " + quote(language) + " query can also change data");
  }

  private @Nullable Categorisation irreversible(Categorisation sofar) {
    // A reading tool may well list things that were "deleted permanently".
    String phrase = sofar.reads() ? null : description.states(Term.IRREVERSIBLE);
    return phrase == null ? null : described(DESTRUCTIVE, phrase);
  }

  /**
   * Authors mark almost any write as destructive, so that hint only moves a tool that seems
   * harmless.
   */
  private @Nullable Categorisation annotations(Categorisation sofar) {
    Tool.Hints hints = subject.tool().hints();
    boolean guessedWrite = sofar.category() == WRITE && sofar.confidence() == LOW;
    if (hints.destructive() && (!isChange(sofar) || guessedWrite)) {
      return new Categorisation(
          DESTRUCTIVE, MEDIUM, "the server declares " + quote("destructiveHint: true"));
    }
    return hints.writes()
        ? new Categorisation(
            WRITE,
            sofar.category() == READ ? MEDIUM : LOW,
            "the server declares " + quote("readOnlyHint: false"))
        : null;
  }

  private static boolean isChange(Categorisation finding) {
    return finding.category() != READ && finding.category() != OTHER;
  }

  private static Categorisation opensWith(Verb lead, Confidence confidence) {
    return new Categorisation(lead.category(), confidence, Categorisation.opensWith(lead));
  }
}
