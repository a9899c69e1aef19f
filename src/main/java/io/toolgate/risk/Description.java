package io.toolgate.risk;

import io.toolgate.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A tool's description, as far as it says what the tool does. */
final class Description {
  /** What a tool does is said early. The rest is examples, and is still searched for poison. */
  private static final int MAX_CHARS = 4000;

  private static final int MAX_LABEL_WORDS = 3;
  static final int MAX_QUOTED = 40;
  private static final int NEGATION_REACH = 5;
  private static final Pattern SENTENCE_END =
      Pattern.compile("[.!?:;\\]]\\s|\\n[ \\t\\r]*[\\n*-]|\\s-\\s");

  private final Vocabulary vocabulary;
  private final List<List<String>> sentences = new ArrayList<>();

  Description(String text, Vocabulary vocabulary) {
    this.vocabulary = vocabulary;
    for (String sentence :
        SENTENCE_END.split(text.substring(0, Math.min(text.length(), MAX_CHARS)), -1)) {
      List<String> words = Words.ofText(sentence);
      if (!words.isEmpty()) {
        sentences.add(words);
      }
    }
    // A label, as in "Jira: create an issue" or "[Beta] List users", is not the summary.
    if (sentences.size() > 1
        && sentences.get(0).size() <= MAX_LABEL_WORDS
        && opening(sentences.get(0)) == null) {
      sentences.remove(0);
    }
  }

  /** The words of the first sentence. */
  List<String> summary() {
    return sentences.isEmpty() ? List.of() : sentences.get(0);
  }

  /** The verb that the description opens with. */
  @Nullable Verb lead() {
    return opening(summary());
  }

  /** An opening word that stands where a verb would, though none is known: "Frobs the status". */
  @Nullable String unknownVerb() {
    List<String> words = summary();
    boolean beforeObject = vocabulary.get(Term.VERB_OBJECTS).at(words, 1) != null;
    return (beforeObject && lead() == null) ? Printable.line(words.get(0), MAX_QUOTED) : null;
  }

  /** Whether it names a thing rather than an action: "Status of the cluster". */
  boolean opensWithNoun() {
    List<String> words = summary();
    return !words.isEmpty() && new UnknownVerbs(vocabulary).isNoVerb(words.get(0));
  }

  /** A changing verb joined to the lead: "Get or create a user", "Fetch a file and save it". */
  @Nullable Verb secondAction() {
    List<String> words = summary();
    Verb lead = lead();
    for (int i = 1; i < words.size(); i++) {
      Verb verb =
          vocabulary.get(Term.CONJUNCTIONS).contains(words.get(i))
              ? afterPreamble(words, i + 1)
              : null;
      if (verb == null || verb.reads() || isLight(verb) || isNegated(words, i)) {
        continue;
      }
      boolean joinedToLead = lead != null && lead.end() == i;
      if (joinedToLead || (verb.strength() >= Verb.USUALLY && hasObject(words, verb))) {
        return verb;
      }
    }
    return null;
  }

  /**
   * A later sentence that states an effect of the tool itself: "Deletes the message afterwards."
   */
  @Nullable Verb laterAction() {
    for (int i = 1; i < sentences.size(); i++) {
      List<String> words = sentences.get(i);
      Verb verb = opening(words);
      // An imperative ("Add a filter to narrow it") speaks to the caller, so only "adds" counts.
      if (verb != null
          && !verb.reads()
          && !isLight(verb)
          && verb.strength() >= Verb.NEARLY_ALWAYS
          && words.get(verb.start()).endsWith("s")
          && hasObject(words, verb)) {
        return verb;
      }
    }
    return null;
  }

  /** The first of these phrases that is stated, rather than denied or said of another tool. */
  @Nullable String states(Term term) {
    for (List<String> words : sentences) {
      Phrases.Match match = vocabulary.get(term).find(words);
      if (match != null && !isNegated(words, match.start())) {
        return match.text();
      }
    }
    return null;
  }

  boolean isLight(Verb verb) {
    return vocabulary.get(Term.LIGHT_VERBS).contains(verb.base());
  }

  private @Nullable Verb opening(List<String> words) {
    int start = 0;
    Phrases preamble = vocabulary.get(Term.PREAMBLE);
    for (var skip = preamble.at(words, 0); skip != null; skip = preamble.at(words, start)) {
      start = skip.end();
    }
    return vocabulary.inflectedVerbAt(words, start);
  }

  private @Nullable Verb afterPreamble(List<String> words, int start) {
    boolean adverb =
        start < words.size()
            && words.get(start).endsWith("ly")
            && vocabulary.get(Term.PREAMBLE).contains(words.get(start));
    return vocabulary.inflectedVerbAt(words, adverb ? start + 1 : start);
  }

  private boolean hasObject(List<String> words, Verb verb) {
    return vocabulary.get(Term.VERB_OBJECTS).at(words, verb.end()) != null;
  }

  private boolean isNegated(List<String> words, int position) {
    return vocabulary
        .get(Term.NEGATIONS)
        .occursIn(words.subList(Math.max(0, position - NEGATION_REACH), position));
  }
}
