package io.toolgate.risk;

import static io.toolgate.risk.Categorisation.quote;

import io.toolgate.policy.Category;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the verb of a tool's name. The verb may stand first, last or after a product's name, so the
 * words compete on how surely each is a verb, and position only settles close contests.
 */
record NameReader(Vocabulary vocabulary) {
  /**
   * @param tentative the verb may be a noun here, so a description may overrule it
   * @param doubt an unknown word that may be the real verb of a name that seems to read
   */
  record Reading(Verb verb, boolean tentative, @Nullable String doubt, Categorisation finding) {}

  /** More words than a name of the protocol's 128 characters can have. */
  private static final int MAX_WORDS = 128;

  private static final Comparator<Verb> SUREST =
      Comparator.comparingInt(Verb::strength).thenComparing(Verb.BY_HARM);

  /** The most harmful of the name's actions, or null if it has no known verb. */
  @Nullable Reading read(List<String> words) {
    if (words.size() > MAX_WORDS) {
      return null;
    }
    Reading worst = null;
    boolean afterVerb = false;
    boolean unknownAction = false;
    var unknown = new UnknownVerbs(vocabulary);
    int start = 0;
    for (int end = 0; end <= words.size(); end++) {
      if (end == words.size() || vocabulary.get(Term.CONJUNCTIONS).contains(words.get(end))) {
        Reading reading = readClause(words.subList(start, end));
        if (reading == null && afterVerb && worst != null && worst.finding().reads()) {
          // In get_and_frobnicate a second action is announced, and we do not know it.
          return null;
        }
        unknownAction |=
            reading == null && end == start + 1 && unknown.looksLikeVerb(words.get(start));
        afterVerb = reading != null && reading.verb().end() == end - start;
        if (reading != null && (worst == null || reading.finding().outranks(worst.finding()))) {
          worst = reading;
        }
        start = end + 1;
      }
    }
    // Nor do we know the first in zorpify_and_search.
    return unknownAction && worst != null && worst.finding().reads() ? null : worst;
  }

  private @Nullable Reading readClause(List<String> words) {
    List<Verb> verbs = verbs(words);
    Verb reading = verbs.stream().filter(Verb::reads).max(SUREST).orElse(null);
    Verb changing = verbs.stream().filter(v -> !v.reads()).max(SUREST).orElse(null);
    if (changing == null) {
      return reading == null ? null : unopposed(reading, words);
    }
    if (reading == null) {
      return reading(changing, changing.strength() <= Verb.OFTEN_NOUN);
    }
    if (readingWins(reading, changing, words) || governs(reading, changing)) {
      return unopposed(reading, words);
    }
    boolean tentative =
        changing.strength() <= Verb.USUALLY
            || (reading.start() < changing.start() && changing.end() < words.size());
    return reading(changing, tentative);
  }

  private static boolean readingWins(Verb reading, Verb changing, List<String> words) {
    if (reading.strength() > changing.strength()) {
      // In send_get_request the surer verb stands where no verb would: after one, and not last.
      return changing.strength() <= Verb.OFTEN_NOUN
          || reading.start() < changing.start()
          || reading.end() == words.size();
    }
    // In list_run_artifacts the other word is part of a plural object.
    String last = words.get(words.size() - 1);
    return reading.strength() == Verb.USUALLY
        && changing.strength() == Verb.USUALLY
        && reading.end() == changing.start()
        && changing.end() < words.size()
        && Words.isPlural(last);
  }

  /** In check_email both words may be nouns, but the first is hardly one there. */
  private boolean governs(Verb reading, Verb changing) {
    return reading.start() == 0
        && changing.strength() == Verb.OFTEN_NOUN
        && vocabulary.get(Term.OPENING_LOOKUPS).contains(reading.base())
        && !vocabulary.get(Term.SUBJECTS).contains(reading.base());
  }

  private List<Verb> verbs(List<String> words) {
    List<Verb> free = new ArrayList<>();
    List<Verb> inNouns = new ArrayList<>();
    int nounEnd = 0;
    int next = 0;
    for (int i = 0; i < words.size(); i++) {
      Phrases.Match noun = vocabulary.get(Term.COMPOUND_NOUNS).at(words, i);
      nounEnd = noun == null ? nounEnd : Math.max(nounEnd, noun.end());
      Verb verb = i < next ? null : vocabulary.verbAt(words, i);
      if (verb != null && counts(verb, words) && !isAwaited(verb, free, words)) {
        (i < nounEnd ? inNouns : free).add(converts(verb, words) ? verb.asReading() : verb);
        next = verb.end();
      }
    }
    // A noun hides its verb only from a verb as sure: workflow_run_status_check has no other.
    if (free.stream().noneMatch(verb -> verb.strength() >= Verb.USUALLY)) {
      free.addAll(inNouns);
    }
    return free.isEmpty() ? glued(words) : free;
  }

  private boolean counts(Verb verb, List<String> words) {
    return !vocabulary.get(Term.PROSE_VERBS).contains(verb.base())
        && !vocabulary.namesState(verb, words)
        && !isTarget(verb, words)
        && (verb.strength() > Verb.REPORT_NOUN || headsReport(verb, words));
  }

  private boolean isTarget(Verb verb, List<String> words) {
    return verb.start() > 0
        && vocabulary.get(Term.TARGETS).isExactly(words.subList(verb.start() - 1, verb.end()));
  }

  private boolean isAwaited(Verb verb, List<Verb> earlier, List<String> words) {
    return earlier.stream().anyMatch(v -> v.reads() && v.strength() > Verb.REPORT_NOUN)
        && vocabulary.get(Term.AWAITED).contains(words.get(verb.start() - 1));
  }

  /** Whether the name is about this word, as in disk_usage, usage_by_day and recent_files. */
  private boolean headsReport(Verb noun, List<String> words) {
    List<String> rest = words.subList(noun.end(), words.size());
    return rest.stream().allMatch(vocabulary.get(Term.FILLERS)::contains)
        || vocabulary.get(Term.SCOPED_BY).contains(rest.get(0))
        || vocabulary.get(Term.REPORT_QUALIFIERS).contains(noun.base());
  }

  private Reading unopposed(Verb verb, List<String> words) {
    String doubt = new UnknownVerbs(vocabulary).beside(verb, words);
    return new Reading(verb, false, doubt, reading(verb, false).finding());
  }

  /** Whether the verb only turns one form of a value into another, as in convert_time. */
  private boolean converts(Verb verb, List<String> words) {
    String object =
        words.get(Math.max(0, (verb.end() == words.size() ? verb.start() : words.size()) - 1));
    return vocabulary.get(Term.CONVERTING_VERBS).contains(verb.base())
        && vocabulary.get(Term.CONVERTED_OBJECTS).contains(object)
        && !vocabulary.get(Term.KEYED_BY).occursIn(words);
  }

  private List<Verb> glued(List<String> words) {
    List<Verb> verbs = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      Verb verb = vocabulary.gluedVerb(words.get(i), i);
      if (verb != null) {
        verbs.add(verb);
      }
    }
    return verbs;
  }

  private static Reading reading(Verb verb, boolean tentative) {
    Confidence confidence = Confidence.MEDIUM;
    if (tentative) {
      confidence = Confidence.LOW;
    } else if (verb.strength() >= Verb.NEARLY_ALWAYS) {
      confidence = Confidence.HIGH;
    }
    Category category = verb.category();
    return new Reading(
        verb,
        tentative,
        null,
        new Categorisation(category, confidence, "the name says " + quote(verb.text())));
  }
}
