package io.toolgate.risk;

import static io.toolgate.risk.Categorisation.quote;

import io.toolgate.policy.Category;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the changes that a tool's parameters let its caller ask for. */
record ParameterActions(Subject subject) {
  private static final Pattern ITEM_END = Pattern.compile("[,|:;/(\\n]|\\bor\\b");

  /** One tool may hold many actions behind a parameter. It is as harmful as the worst. */
  @Nullable Categorisation selectableAction() {
    Verb worst = null;
    String selector = "";
    for (Tool.Parameter parameter : subject.tool().parameters()) {
      boolean selects = subject.terms(Term.SELECTOR_PARAMETERS).isExactly(parameter.words());
      boolean maySelect = subject.terms(Term.MODE_PARAMETERS).isExactly(parameter.words());
      if (!(selects || maySelect) || filters(parameter)) {
        continue;
      }
      for (String choice : choices(parameter)) {
        Verb verb = action(Words.ofName(choice), selects);
        if (verb != null && verb.outranks(worst)) {
          worst = verb;
          selector = parameter.name();
        }
      }
    }
    return worst == null
        ? null
        : new Categorisation(
            worst.category(),
            Confidence.MEDIUM,
            "the parameter " + quote(selector) + " offers " + quote(worst.text()));
  }

  /** The parameter that chooses what the tool does, if all of its choices read. */
  @Nullable String readingSelector() {
    NameReader reader = new NameReader(subject.vocabulary());
    return subject.tool().parameters().stream()
        .filter(parameter -> subject.terms(Term.SELECTOR_PARAMETERS).isExactly(parameter.words()))
        .filter(
            parameter ->
                !parameter.choices().isEmpty()
                    && parameter.choices().stream()
                        .map(choice -> reader.read(Words.ofName(choice)))
                        .allMatch(
                            choice ->
                                choice != null && choice.verb().reads() && choice.doubt() == null))
        .map(Tool.Parameter::name)
        .findFirst()
        .orElse(null);
  }

  /** The actions of an audit log are what it is searched for. */
  private boolean filters(Tool.Parameter parameter) {
    return subject.verbIs(Term.LOOKUP_VERBS)
        && subject.terms(Term.FILTERS).at(Words.ofText(parameter.description()), 0) != null;
  }

  /** Prose may list them too: "One of: list, add". Under a name with a verb, those are examples. */
  private List<String> choices(Tool.Parameter parameter) {
    Verb verb = subject.verb();
    return parameter.choices().isEmpty() && (verb == null || verb.strength() == Verb.REPORT_NOUN)
        ? Arrays.stream(ITEM_END.split(parameter.description(), -1))
            .map(String::strip)
            .filter(item -> !item.contains(" "))
            .toList()
        : parameter.choices();
  }

  private @Nullable Verb action(List<String> choice, boolean selects) {
    NameReader.Reading action = new NameReader(subject.vocabulary()).read(choice);
    if (action == null) {
      // An action that is a verb of no known kind is not known to read.
      String word = selects && !choice.isEmpty() ? choice.get(0) : "";
      boolean acts = new UnknownVerbs(subject.vocabulary()).looksLikeVerb(word);
      return acts ? new Verb(word, word, Category.OTHER, Verb.USUALLY, 0, 1) : null;
    }
    if (action.verb().reads()) {
      return null;
    }
    Verb verb = action.verb();
    boolean acts =
        selects
            ? !action.tentative() || (verb.start() == 0 && !subject.surelyReads())
            : verb.start() == 0
                && (is(Term.SWITCHED_VERBS, verb.base())
                    || (verb.strength() >= Verb.NEARLY_ALWAYS
                        && !subject.verbIs(Term.LOOKUP_VERBS)));
    return acts ? verb : null;
  }

  /** The first parameter that asks for a change, or says where to put the result. */
  @Nullable String changing() {
    return subject.tool().parameters().stream()
        .filter(
            parameter ->
                subject.terms(Term.OUTPUT_PARAMETERS).isExactly(parameter.words())
                    || subject.terms(Term.CHANGING_PARAMETERS).isExactly(parameter.words())
                    || switchesOnChange(parameter)
                    || namesOutput(parameter))
        .map(Tool.Parameter::name)
        .findFirst()
        .orElse(null);
  }

  /** save_report and auto_install, but not remove_comments, which only trims the answer. */
  private boolean switchesOnChange(Tool.Parameter parameter) {
    List<String> words = parameter.words();
    int first = subject.terms(Term.SWITCH_PREFIXES).at(words, 0) == null ? 0 : 1;
    return parameter.isSwitch()
        && subject.terms(Term.SWITCHED_VERBS).at(words, first) != null
        && !Words.isPlural(words.get(first));
  }

  /** A screenshot's path, output_db_path, or one described as "Where to save the image". */
  private boolean namesOutput(Tool.Parameter parameter) {
    List<String> words = parameter.words();
    boolean path = subject.terms(Term.PATH_PARAMETERS).occursIn(words);
    if (path
        && (subject.verbIs(Term.CAPTURES)
            || (words.size() > 1
                && is(Term.OUTPUT_PREFIXES, words.get(0))
                && !subject.surelyReads()))) {
      return true;
    }
    return (path
            || parameter.isSwitch()
            || words.contains("output")
            || parameter.choices().contains("file"))
        && new Description(parameter.description(), subject.vocabulary()).states(Term.SAVING)
            != null;
  }

  private boolean is(Term term, String word) {
    return subject.terms(term).contains(word);
  }
}
