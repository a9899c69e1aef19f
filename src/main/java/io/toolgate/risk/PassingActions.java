package io.toolgate.risk;

import io.toolgate.policy.Category;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a change that is mentioned in passing, by the words on both sides of its verb. */
record PassingActions(Subject subject) {
  private static final int OBJECT_REACH = 4;

  @Nullable Verb find() {
    Description description = subject.description();
    for (List<String> words : description.sentences()) {
      for (int i = 0; i < words.size(); i++) {
        Verb verb = subject.vocabulary().inflectedVerbAt(words, i);
        if (verb == null || verb.reads()) {
          continue;
        }
        if (isChosen(words, verb) || (acts(words, verb) && !description.isNegated(words, i))) {
          return verb;
        }
      }
    }
    return null;
  }

  private boolean acts(List<String> words, Verb verb) {
    return (actsOnResult(words, verb)
            || leavesSomething(words, verb)
            || keepsUp(words, verb)
            || isAdmitted(words, verb))
        && !subject.terms(Term.FOR_THE_CALLER).occursIn(words.subList(0, verb.start()));
  }

  /** "Use action=reset", under a name that leaves open what the tool does. */
  private boolean isChosen(List<String> words, Verb verb) {
    Verb named = subject.verb();
    return (named == null || named.strength() == Verb.REPORT_NOUN)
        && (subject.tool().parameters().isEmpty()
            || subject.parameter(Term.SELECTOR_PARAMETERS) != null)
        && follows(words, verb.start(), Term.ACTION_HEADINGS)
        && !verb.isInflected()
        && (verb.strength() >= Verb.NEARLY_ALWAYS || is(Term.SWITCHED_VERBS, verb));
  }

  /** "May migrate old data" and "this briefly resets the chip", under a name that leaves room. */
  private boolean isAdmitted(List<String> words, Verb verb) {
    int at = verb.start();
    int start = at > 0 && words.get(at - 1).endsWith("ly") ? at - 1 : at;
    boolean possible =
        !verb.isInflected()
            && start == 1
            && words.get(0).equals("may")
            && verb.strength() >= Verb.USUALLY;
    boolean stated =
        verb.isInflected()
            && verb.text().endsWith("s")
            && follows(words, start, Term.OWN_SUBJECTS)
            && subject.description().hasObject(words, verb)
            && verb.strength() >= (is(Term.EFFECT_VERBS, verb) ? Verb.USUALLY : Verb.NEARLY_ALWAYS);
    return (possible || stated)
        && !subject.surelyReads()
        && !subject.description().isLight(verb)
        && !is(Term.ENABLING_VERBS, verb);
  }

  /** "Read a message, deleting it". */
  private boolean actsOnResult(List<String> words, Verb verb) {
    return verb.text().endsWith("ing")
        && verb.strength() >= Verb.USUALLY
        && subject.terms(Term.PRONOUNS).at(words, verb.end()) != null
        && !subject.description().isLight(verb)
        && !is(Term.REFORMING_VERBS, verb)
        && !is(Term.ARRANGING_VERBS, verb);
  }

  /** "If needed, starts a server", "which may edit files". */
  private boolean leavesSomething(List<String> words, Verb verb) {
    boolean stated =
        (verb.isInflected() && verb.text().endsWith("s"))
            || (!verb.isInflected() && follows(words, verb.start(), Term.BEFORE_EFFECTS));
    List<String> object =
        words.subList(verb.end(), Math.min(words.size(), verb.end() + OBJECT_REACH));
    Phrases.Match end = subject.terms(Term.HEAD_ENDS).find(object);
    List<String> thing = end == null ? object : object.subList(0, end.start());
    boolean startsNew = verb.category() == Category.EXECUTE && thing.contains("new");
    return stated
        && is(Term.LEAVING_VERBS, verb)
        && (verb.strength() >= Verb.NEARLY_ALWAYS || subject.description().hasObject(words, verb))
        && (startsNew || subject.terms(Term.LASTING_THINGS).occursIn(thing));
  }

  /** "Scan the notes to build or update the profile". */
  private boolean keepsUp(List<String> words, Verb verb) {
    int at = verb.start();
    return subject.leadIs(Term.SURVEYING_VERBS)
        && words.equals(subject.description().summary())
        && is(Term.UPKEEP_VERBS, verb)
        && (follows(words, at, Term.DIRECTIONS)
            || (follows(words, at, Term.CONJUNCTIONS) && follows(words, at - 2, Term.DIRECTIONS)));
  }

  private boolean follows(List<String> words, int position, Term term) {
    return position > 0 && subject.terms(term).contains(words.get(position - 1));
  }

  private boolean is(Term term, Verb verb) {
    return subject.terms(term).contains(verb.base());
  }
}
