package io.toolgate.risk;

import static io.toolgate.risk.Categorisation.quote;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link HiddenReaders} that work out an answer from their arguments, and keep nothing. */
record Computations(Subject subject) {
  private static final int OBJECT_REACH = 4;

  @Nullable String evidence() {
    return Stream.<Supplier<@Nullable String>>of(
            this::reforms, this::derives, this::calculates, this::asksModel)
        .map(Supplier::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** convert_json_to_yaml, but not convert_issue or format_cells. */
  private @Nullable String reforms() {
    // A name alone does not say whose text is formatted.
    List<String> summary = subject.description().summary();
    // "Split a booking on a date" splits no date.
    int on = summary.indexOf("on");
    Phrases.Match value =
        subject.terms(Term.VALUES).find(on < 0 ? summary : summary.subList(0, on));
    boolean reforming =
        actionIs(Term.REFORMING_VERBS)
            || (subject.verb() == null
                && subject.description().lead() == null
                && subject.inName(Term.REFORMING_VERBS) != null);
    String text = subject.inSummary(Term.AS_TEXT);
    if (text != null && reforming && subject.description().states(Term.LEAVES_A_COPY) == null) {
      return "it only gives back what it converts (" + quote(text) + ")";
    }
    return value != null && reforming && keepsNothing()
        ? "it only puts " + quote(value.text()) + " in another form"
        : null;
  }

  /** build_dashboard_url, but not generate_upload_url or build_from_url. */
  private @Nullable String derives() {
    if (!actionIs(Term.DERIVING_VERBS) || !keepsNothing(withoutSources())) {
      return null;
    }
    boolean named = subject.verbIs(Term.DERIVING_VERBS);
    List<String> name = subject.name();
    Phrases.Match value = named ? ending(name) : null;
    if (value == null) {
      value = object(subject.description().summary());
      // An address that the name does not announce may lead to something new.
      boolean address = value != null && subject.terms(Term.URL_PARAMETERS).contains(value.text());
      if (value == null
          || value.start() > OBJECT_REACH
          || !subject.leadIs(Term.DERIVING_VERBS)
          || (named && address)) {
        return null;
      }
    }
    return "it only works out a value (" + quote(value.text()) + ")";
  }

  private Phrases.@Nullable Match ending(List<String> name) {
    for (int i = 0;
        i < name.size() && !subject.terms(Term.PREPOSITIONS).contains(name.get(i));
        i++) {
      Phrases.Match value = subject.terms(Term.DERIVED_VALUES).at(name, i);
      if (value != null && value.end() == name.size()) {
        return value;
      }
    }
    return null;
  }

  private Phrases.@Nullable Match object(List<String> words) {
    Phrases.Match value = subject.terms(Term.DERIVED_VALUES).find(words);
    return value == null
            || subject.terms(Term.PREPOSITIONS).occursIn(words.subList(0, value.start()))
        ? null
        : value;
  }

  /** "Add two numbers", "Natural logarithm of x". */
  private @Nullable String calculates() {
    String operation = subject.inSummary(Term.ARITHMETIC);
    Verb verb = subject.verb();
    boolean sum =
        verb != null
            && verb.base().equals("add")
            && !subject.description().summary().contains("to");
    boolean evaluates = verb != null && verb.base().startsWith("eval");
    return operation != null && (subject.nameIsOpen() || sum || evaluates) && keepsNothing()
        ? "it only calculates (" + quote(operation) + ")"
        : null;
  }

  /** chat_completion, but not a chat with a person or an agent. */
  private @Nullable String asksModel() {
    String model = subject.inNameOrSummary(Term.LANGUAGE_MODELS);
    Verb verb = subject.verb();
    Verb lead = subject.description().lead();
    boolean chat = subject.inName(Term.CHATS) != null;
    return model != null
            && chat
            && (verb == null || verb.reads() || verb.base().equals("complete"))
            && (lead == null || subject.description().isLight(lead))
            && !subject.mentions(Term.ACTION_NOUNS)
            && !subject.mentions(Term.CODE_OBJECTS)
            && keepsNothing()
        ? "it only asks a model (" + quote(model) + ")"
        : null;
  }

  /** Whether the tool's verb is in this section, and the description opens with no other change. */
  private boolean actionIs(Term term) {
    Verb verb = subject.verb();
    Verb lead = subject.description().lead();
    return subject.leadIs(term)
        ? verb == null
            || verb.reads()
            || subject.verbIs(term)
            || (subject.nameIsOpen()
                && (subject.inName(term) != null || subject.verbIs(Term.DERIVED_VALUES)))
        : subject.verbIs(term) && (lead == null || lead.reads());
  }

  /** The summary without what a value is worked out from: "a summary of the document". */
  private List<String> withoutSources() {
    List<String> summary = subject.description().summary();
    // An address or a code may grant what it is made for.
    if (subject.mentions(Term.URL_PARAMETERS) || summary.contains("code")) {
      return summary;
    }
    List<String> rest = new ArrayList<>();
    boolean source = false;
    for (int i = 0; i < summary.size(); i++) {
      String word = summary.get(i);
      source =
          subject.terms(Term.SOURCES).at(summary, i) != null
              || (source && !subject.terms(Term.SOURCE_ENDS).contains(word));
      if (!source) {
        rest.add(word);
      }
    }
    return rest;
  }

  private boolean keepsNothing() {
    return keepsNothing(subject.description().summary());
  }

  private boolean keepsNothing(List<String> summary) {
    return subject.inName(Term.KEPT_THINGS) == null
        && !subject.terms(Term.KEPT_THINGS).occursIn(summary)
        && subject.description().states(Term.LEAVES_A_COPY) == null
        && !subject.hasParameterEndingIn(Term.PATH_PARAMETERS)
        && subject.tool().parameters().stream()
            .noneMatch(parameter -> subject.terms(Term.KEPT_THINGS).occursIn(parameter.words()));
  }
}
