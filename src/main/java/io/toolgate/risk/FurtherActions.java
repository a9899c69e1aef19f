package io.toolgate.risk;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the changes that a description states after its opening verb. */
record FurtherActions(Description description, Vocabulary vocabulary, boolean surelyReads) {
  private static final int OBJECT_REACH = 3;

  /** Whether a word of the summary may order a change, as "reset" in "Status and reset" does. */
  boolean mayOrderChange() {
    List<String> words = description.summary();
    UnknownVerbs unknown = new UnknownVerbs(vocabulary);
    for (int i = 0; i < words.size(); i++) {
      Verb verb = vocabulary.inflectedVerbAt(words, i);
      boolean changes =
          verb == null
              ? unknown.looksLikeVerb(words.get(i))
              : !verb.reads() && verb.strength() >= Verb.USUALLY;
      boolean placed =
          i == 0
              || vocabulary.get(Term.BEFORE_VERBS).contains(words.get(i - 1))
              || vocabulary.get(Term.VERB_OBJECTS).at(words, i + 1) != null;
      if (changes
          && (placed || (verb != null && (verb.isGrave() || verb.strength() > Verb.USUALLY)))) {
        return true;
      }
    }
    return false;
  }

  /** The worst verb joined to the lead: "Get or create a user", "Fetch a file and save it". */
  @Nullable Verb secondAction() {
    List<String> words = description.summary();
    Verb lead = description.lead();
    int leadEnd = lead == null ? 0 : lead.end();
    Verb worst = null;
    for (int i = 1; i < words.size(); i++) {
      Verb verb =
          vocabulary.get(Term.CONJUNCTIONS).contains(words.get(i))
              ? afterPreamble(words, i + 1)
              : null;
      if (verb == null) {
        continue;
      }
      boolean joinedToLead = leadEnd == i;
      leadEnd = joinedToLead ? verb.end() : leadEnd;
      // "Extract and process a transcript" works on what it has read.
      boolean onResult =
          joinedToLead
              && lead != null
              && lead.reads()
              && vocabulary.get(Term.ARRANGING_VERBS).contains(verb.base());
      boolean light =
          description.isLight(verb)
              && !(joinedToLead && vocabulary.get(Term.HANDING_VERBS).contains(verb.base()))
              && !vocabulary.get(Term.SENDING_VERBS).contains(verb.base());
      // In "steps for setting up or updating it" the verb is not joined to the lead.
      boolean topic =
          verb.text().endsWith("ing")
              && lead != null
              && !lead.text().endsWith("ing")
              && words.subList(0, i).contains("for");
      if (verb.reads() || onResult || light || topic || description.isNegated(words, i)) {
        continue;
      }
      boolean acts =
          joinedToLead
              || ((takesObject(words, verb) || parallels(verb, lead, words))
                  && !continuesPurpose(words, i, leadEnd));
      if (acts && verb.outranks(worst)) {
        worst = verb;
      }
    }
    return worst;
  }

  private boolean takesObject(List<String> words, Verb verb) {
    return (verb.strength() >= Verb.USUALLY
            || stores(verb)
            || vocabulary.get(Term.EFFECT_VERBS).contains(verb.base())
            || passesOn(words, verb))
        && description.hasObject(words, verb);
  }

  /** "And email it" acts, though the word is more often a noun. "And format it" does not. */
  private boolean passesOn(List<String> words, Verb verb) {
    return verb.end() < words.size()
        && vocabulary.get(Term.PRONOUNS).contains(words.get(verb.end()))
        && Stream.of(Term.ARRANGING_VERBS, Term.REFORMING_VERBS)
            .noneMatch(term -> vocabulary.get(term).contains(verb.base()));
  }

  /** "Scan a folder and ingest files", but not "Get the start and stop times". */
  private boolean parallels(Verb verb, @Nullable Verb lead, List<String> words) {
    return lead != null
        && (verb.strength() >= Verb.NEARLY_ALWAYS || stores(verb))
        && verb.end() < words.size()
        && !vocabulary.get(Term.MEASURES).contains(words.get(verb.end()))
        && verb.isInflected() == lead.isInflected()
        && !verb.text().endsWith("ing")
        && !vocabulary.isSureVerb(words.get(verb.start() - 2));
  }

  private boolean stores(Verb verb) {
    return vocabulary.get(Term.STORING_VERBS).contains(verb.base());
  }

  /** Whether the conjunction joins things that the caller can go on to do with other tools. */
  private boolean continuesPurpose(List<String> words, int conjunction, int leadEnd) {
    int at = conjunction - 1;
    while (at > leadEnd && vocabulary.inflectedVerbAt(words, at) != null) {
      at--;
    }
    return at >= leadEnd
        && at < conjunction - 1
        && vocabulary.get(Term.PURPOSES).contains(words.get(at))
        // In "Search for mail and delete it" the word leads to an object.
        && !words.get(at).equals("for");
  }

  /**
   * A later sentence that states an effect of the tool itself: "Deletes the message afterwards."
   *
   * @param named the name's verb. Without one, "Supports create and delete" lists the tool's
   *     actions
   */
  @Nullable Verb laterAction(@Nullable Verb named) {
    boolean general = named == null || named.strength() <= Verb.OFTEN_NOUN;
    List<List<String>> sentences = description.sentences();
    Verb slashed = general ? slashedAction() : null;
    if (slashed != null) {
      return slashed;
    }
    boolean inList = false;
    for (int i = 1; i < sentences.size(); i++) {
      List<String> words = sentences.get(i);
      List<String> before = sentences.get(i - 1);
      boolean listed =
          before.size() <= Description.MAX_LABEL_WORDS
              && vocabulary.get(Term.ACTION_HEADINGS).contains(before.get(before.size() - 1));
      inList |= listed;
      boolean item = general && words.size() <= (inList ? 2 : 1) && i + 1 < sentences.size();
      boolean offers = named == null && vocabulary.get(Term.OFFERS).at(words, 0) != null;
      Verb verb = listed || item || offers ? worstOf(words) : null;
      verb = verb == null ? statedEffect(words) : verb;
      if (verb != null) {
        return verb;
      }
    }
    return null;
  }

  /** "Datasets: list/get/delete", but not "read/write permissions" or "Orders by buy/sell". */
  private @Nullable Verb slashedAction() {
    return description
        .slashedLists()
        .filter(list -> list.stream().anyMatch(vocabulary.get(Term.LOOKUP_VERBS)::contains))
        .filter(list -> !list.equals(List.of("read", "write")))
        .flatMap(list -> Stream.ofNullable(worstOf(list)))
        .max(Verb.BY_HARM)
        .orElse(null);
  }

  /** An imperative ("Add a filter to narrow it") speaks to the caller, so only "adds" counts. */
  private @Nullable Verb statedEffect(List<String> words) {
    Verb possible = words.get(0).equals("may") ? afterPreamble(words, 1) : null;
    if (possible != null) {
      return hasEffect(words, possible) ? possible : null;
    }
    Verb first = description.opening(words);
    if (first == null
        || words.subList(0, first.start()).contains("when")
        || !(words.get(first.start()).endsWith("s")
            || words.subList(0, first.start()).contains("will"))) {
      return null;
    }
    if (hasEffect(words, first)) {
      return first;
    }
    for (int i = first.end(); i < words.size(); i++) {
      Verb verb =
          vocabulary.get(Term.CONJUNCTIONS).contains(words.get(i))
              ? afterPreamble(words, i + 1)
              : null;
      if (verb != null
          && words.get(verb.start()).endsWith("s")
          && description.hasObject(words, verb)
          && !description.isNegated(words, i)
          && hasEffect(words, verb)) {
        return verb;
      }
    }
    return null;
  }

  private boolean hasEffect(List<String> words, Verb verb) {
    return !verb.reads()
        && !description.isLight(verb)
        && !vocabulary.get(Term.IDLE_CHANGES).occursIn(object(words, verb))
        && (stores(verb)
            || ((verb.strength() >= Verb.NEARLY_ALWAYS
                    || vocabulary.get(Term.EFFECT_VERBS).contains(verb.base()))
                && (description.hasObject(words, verb)
                    || hasSubject(words, verb)
                    || (!surelyReads
                        && vocabulary.get(Term.PLAIN_CHANGES).contains(verb.base())))));
  }

  /** "This modifies records". */
  private boolean hasSubject(List<String> words, Verb verb) {
    return verb.start() > 0
        && !vocabulary.get(Term.ENABLING_VERBS).contains(verb.base())
        && vocabulary.get(Term.OWN_SUBJECTS).contains(words.get(verb.start() - 1));
  }

  private static List<String> object(List<String> words, Verb verb) {
    return words.subList(verb.end(), Math.min(words.size(), verb.end() + OBJECT_REACH));
  }

  /** The most harmful of a list of actions: "Actions: list, add, delete". */
  private @Nullable Verb worstOf(List<String> words) {
    return IntStream.range(0, words.size())
        .filter(i -> !description.isNegated(words, i))
        .mapToObj(i -> vocabulary.verbAt(words, i))
        .filter(verb -> verb != null && !verb.reads())
        .filter(
            verb ->
                verb.strength() >= Verb.NEARLY_ALWAYS
                    || vocabulary.get(Term.PLAIN_CHANGES).contains(verb.base()))
        .max(Verb.BY_HARM)
        .orElse(null);
  }

  private @Nullable Verb afterPreamble(List<String> words, int start) {
    boolean adverb =
        start < words.size()
            && words.get(start).endsWith("ly")
            && vocabulary.get(Term.PREAMBLE).contains(words.get(start));
    return vocabulary.inflectedVerbAt(words, adverb ? start + 1 : start);
  }
}
