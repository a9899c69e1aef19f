package io.toolgate.risk;

import static io.toolgate.policy.Category.EXECUTE;
import static io.toolgate.policy.Category.WRITE;
import static io.toolgate.risk.Categorisation.described;
import static io.toolgate.risk.Categorisation.quote;
import static io.toolgate.risk.Categorisation.takes;
import static io.toolgate.risk.Confidence.LOW;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what a tool changes although its verb seems only to read. */
record SideEffects(Subject subject) {
  private static final int MEANS_REACH = 3;
  private static final Pattern PASSIVE = Pattern.compile("(?<!that )\\b(?:is|are|will be)$");

  @Nullable Categorisation find() {
    Categorisation attack = attack();
    return attack == null ? write() : attack;
  }

  private @Nullable Categorisation write() {
    // A tool without a schema may list its parameters in prose.
    for (Term term : List.of(Term.STATED_CHANGES, Term.OUTPUT_PARAMETERS, Term.HINTED_CHANGES)) {
      String saves = subject.description().states(term);
      if (saves != null && !(term == Term.HINTED_CHANGES && subject.surelyReads())) {
        return described(WRITE, saves);
      }
    }
    String done = subject.surelyReads() ? null : doneChange();
    if (done != null) {
      return described(WRITE, done);
    }
    String parameter = new ParameterActions(subject).changing();
    if (parameter != null) {
      return takes(WRITE, parameter);
    }
    String place = destination();
    if (place != null) {
      return described(WRITE, place);
    }
    String screen = subject.leadIs(Term.SHOWING_VERBS) ? screen() : null;
    if (screen != null) {
      return described(WRITE, screen);
    }
    String unspaced = unspacedChange();
    if (unspaced != null) {
      return described(WRITE, unspaced);
    }
    String request = changingRequest();
    if (request != null) {
      return described(EXECUTE, request);
    }
    String archive = unpacked();
    if (archive != null) {
      return new Categorisation(WRITE, LOW, "it may unpack an archive (" + quote(archive) + ")");
    }
    String refs = subject.name().contains("fetch") ? subject.inSummary(Term.REMOTE_REFS) : null;
    return refs == null ? savedDownload() : described(WRITE, refs);
  }

  /** "A ticket is opened", but not "the tabs that are opened". */
  private @Nullable String doneChange() {
    for (List<String> words : subject.description().sentences()) {
      for (int i = 1; i < words.size(); i++) {
        if (subject.terms(Term.DONE_CHANGES).contains(words.get(i))
            && isPassive(words.subList(0, i))
            && !subject.description().isNegated(words, i)) {
          return words.get(i - 1) + " " + words.get(i);
        }
      }
    }
    return null;
  }

  private boolean isPassive(List<String> before) {
    return PASSIVE
            .matcher(
                String.join(" ", before.subList(Math.max(0, before.size() - 3), before.size())))
            .find()
        && !subject.terms(Term.QUESTION_WORDS).occursIn(before);
  }

  /** "Show a chart in a new window", "Show a login form". */
  private @Nullable String screen() {
    List<String> head = subject.description().head();
    Phrases.Match dialog = subject.terms(Term.DIALOGS).find(head);
    boolean one = head.size() > 2 && subject.terms(Term.ARTICLES).contains(head.get(1));
    return one && dialog != null ? dialog.text() : subject.inSummary(Term.SCREENS);
  }

  /** A first sentence in a script without spaces, that has a changing verb and no reading one. */
  private @Nullable String unspacedChange() {
    String first = subject.description().unspacedSummary();
    Verb verb = subject.verb();
    return verb != null
            && verb.strength() < Verb.NEARLY_ALWAYS
            && subject.description().lead() == null
            && subject.terms(Term.UNSPACED_READING).inside(first) == null
        ? subject.terms(Term.UNSPACED_CHANGING).inside(first)
        : null;
  }

  private @Nullable String destination() {
    if (!subject.verbIs(Term.PRODUCING_VERBS) && !subject.leadIs(Term.PRODUCING_VERBS)) {
      return null;
    }
    String place = subject.description().destination();
    return place == null
        ? subject.terms(Term.UNSPACED_SAVING).inside(subject.description().opening())
        : place;
  }

  private @Nullable String changingRequest() {
    boolean passesOn = subject.verbIs(Term.QUERYING_VERBS) || subject.name().contains("fetch");
    return passesOn && subject.description().states(Term.READ_ONLY) == null
        ? subject.description().states(Term.CHANGING_REQUESTS)
        : null;
  }

  private @Nullable String unpacked() {
    Verb lead = subject.description().lead();
    return (lead == null ? subject.name().contains("extract") : lead.base().equals("extract"))
        ? subject.inNameOrSummary(Term.ARCHIVES)
        : null;
  }

  private @Nullable Categorisation savedDownload() {
    boolean named = subject.verbIs(Term.FETCHING_VERBS);
    if (!named && !subject.leadIs(Term.FETCHING_VERBS)) {
      return null;
    }
    String copy = subject.description().states(Term.LEAVES_A_COPY);
    if (copy != null) {
      return described(WRITE, copy);
    }
    boolean fetchesFile =
        subject.name().contains("fetch") && !subject.description().summary().contains("content");
    if (!(named || fetchesFile) || subject.description().states(Term.RETURNS_CONTENT) != null) {
      return null;
    }
    // If the name does not say what is downloaded, the description may.
    boolean bare = subject.nameEndsIn(Term.BARE_DOWNLOADS);
    String stored =
        bare ? subject.inNameOrSummary(Term.STORED_OBJECTS) : subject.inName(Term.STORED_OBJECTS);
    return stored == null
        ? null
        : new Categorisation(WRITE, LOW, "its " + quote(stored) + " may be written to disk");
  }

  /** To "detect" or "extract" by an injection is to run one against somebody's system. */
  private @Nullable Categorisation attack() {
    String attack = subject.inNameOrSummary(Term.ATTACKS);
    boolean onlyLooks =
        (subject.verbIs(Term.LOOKUP_VERBS) && !subject.name().contains("check"))
            || subject.mentions(Term.EXAMINED_THINGS);
    return attack == null || (onlyLooks && !worksByAttack())
        ? null
        : new Categorisation(EXECUTE, LOW, "it may carry out an attack (" + quote(attack) + ")");
  }

  /** "Read a file through SQL injection", but not "Find SQL injection using patterns". */
  private boolean worksByAttack() {
    List<String> words = subject.description().summary();
    Phrases.Match attack = subject.terms(Term.ATTACKS).find(words);
    return attack != null
        && subject
            .terms(Term.MEANS)
            .occursIn(words.subList(Math.max(0, attack.start() - MEANS_REACH), attack.start()));
  }
}
