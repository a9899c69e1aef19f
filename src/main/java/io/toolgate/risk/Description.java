package io.toolgate.risk;

import io.toolgate.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A tool's description, as far as it says what the tool does. */
final class Description {
  /** What a tool does is said early. The rest is examples, and is still searched for poison. */
  private static final int MAX_CHARS = 4000;

  private static final int OPENING_CHARS = 120;
  private static final int MAX_PASSED_OVER = 3;
  static final int MAX_LABEL_WORDS = 3;
  static final int MAX_QUOTED = 40;
  private static final int NEGATION_REACH = 5;
  private static final Pattern SENTENCE_END =
      Pattern.compile("[.!?:;\\]]\\s|\\n[ \\t\\r]*[\\n*-]|\\s-\\s");

  private static final int LOOKUP_REACH = 6;
  private static final int PLACE_REACH = 4;

  /** "List, create or close a tab", "Check/upgrade packages" */
  private static final Pattern OPENING_LIST =
      Pattern.compile("^\\s*(?:\\w{1,20}(?:, | ?/ ?)){1,9}");

  /** "list/get/delete", wherever it stands */
  private static final Pattern SLASHED = Pattern.compile("\\b\\w{1,20}(?: ?/ ?\\w{1,20}){1,20}");

  /** "Given a list of colours, recommend one" */
  private static final Pattern OPENING_CLAUSE =
      Pattern.compile("^\\s*(?:Given|Based on|For an?|For the) [^.,\\n]{1,80}, ");

  /** "If there is none, creates one" */
  private static final Pattern CONDITION =
      Pattern.compile("\\s*(?:If|When|Unless|On first|By default)\\b[^,\\n]{0,80}, ");

  /** "DNS records", "GitHub stars" */
  private static final Pattern OPENING_NAME =
      Pattern.compile("(?:[A-Z]{3,5}s?|[A-Z][a-z]+[A-Z]\\w*) [a-z]");

  /** "Changes, newest first" */
  private static final Pattern ORDERED_LIST =
      Pattern.compile("\\w{1,20}s, (?:newest|oldest|latest|most recent|soonest) (?:first|last)");

  /** "Use this when you need the logs" has no verb of the tool's own. */
  private static final Pattern NEED = Pattern.compile("Use this(?: tool)? when you need (?!to )");

  private final Vocabulary vocabulary;
  private final String opening;
  private final List<List<String>> sentences = new ArrayList<>();

  Description(String text, Vocabulary vocabulary) {
    this.vocabulary = vocabulary;
    String stripped = text.strip();
    opening = stripped.substring(0, Math.min(stripped.length(), OPENING_CHARS));
    String early = text.substring(0, Math.min(text.length(), MAX_CHARS));
    String start =
        OPENING_LIST
            .matcher(OPENING_CLAUSE.matcher(early).replaceFirst(""))
            .replaceFirst(list -> list.group().replace(",", " or").replace("/", " or "));
    for (String sentence : SENTENCE_END.split(start, -1)) {
      List<String> words = Words.ofText(sentence);
      Matcher condition = CONDITION.matcher(sentence);
      // The "not" of a condition denies nothing that follows it.
      if (!sentences.isEmpty() && condition.lookingAt()) {
        words = Words.ofText(sentence.substring(condition.end()));
      }
      // The number of a list's item is no sentence.
      if (!words.isEmpty() && !(words.size() == 1 && Character.isDigit(words.get(0).charAt(0)))) {
        sentences.add(words);
      }
    }
    // A label, as in "Jira: create an issue" or "[Beta] List users", is not the summary.
    // Nor is advice on when to call the tool.
    for (int i = 0; i < MAX_PASSED_OVER && sentences.size() > 1; i++) {
      if (!((i < 2 && isLabel(sentences.get(0))) || isAdvice(sentences.get(0)))) {
        break;
      }
      sentences.remove(0);
    }
  }

  private boolean isLabel(List<String> words) {
    // "Graph analysis: hubs and dead ends" says more in its label than after it.
    boolean says = vocabulary.get(Term.FACTS).occursIn(words) && opening(sentences.get(1)) == null;
    // "Continue playback. Returns the state." has its verb in what looks like a label.
    boolean acts =
        words.size() > 1
            && (new UnknownVerbs(vocabulary).looksLikeVerb(words.get(0)) || returnsNext());
    return words.size() <= MAX_LABEL_WORDS && opening(words) == null && !says && !acts;
  }

  /** "Call this first to open a session" does say what it does, and "Returns an id" does not. */
  private boolean isAdvice(List<String> words) {
    return vocabulary.get(Term.ADVICE).at(words, 0) != null
        && IntStream.range(1, words.size())
            .noneMatch(i -> words.get(i - 1).equals("to") && vocabulary.verbAt(words, i) != null)
        && !returnsNext();
  }

  private boolean returnsNext() {
    Verb next = nextLead();
    return next != null && next.base().equals("return");
  }

  List<List<String>> sentences() {
    return sentences;
  }

  /** The words of the first sentence. */
  List<String> summary() {
    return sentences.isEmpty() ? List.of() : sentences.get(0);
  }

  /** The first characters, for a script that has no spaces. */
  String opening() {
    return opening;
  }

  /** The first sentence of those. */
  String unspacedSummary() {
    return opening.split("。| - ", 2)[0];
  }

  /** The words of each list in the first characters that is written with slashes. */
  Stream<List<String>> slashedLists() {
    return SLASHED.matcher(opening).results().map(list -> Words.ofText(list.group()));
  }

  /** The verb that the description opens with. */
  @Nullable Verb lead() {
    Verb verb = opening(summary());
    boolean looksUp =
        verb != null
            && (vocabulary.get(Term.OPENING_LOOKUPS).contains(verb.base())
                || performsLookup(verb)
                || presentsFacts(verb)
                || judges(verb)
                || pairs(verb, Term.REACHING_VERBS, Term.HANDED_BACK)
                || resolvesName(verb));
    return verb != null && looksUp ? verb.asSureReading() : verb;
  }

  /** "Report health statistics", but not "Report statistics to the collector". */
  private boolean presentsFacts(Verb verb) {
    boolean answers =
        verb.base().equals("report") && vocabulary.get(Term.QUESTION_WORDS).occursIn(summary());
    return (answers || pairs(verb, Term.PRESENTING_VERBS, Term.FACTS)) && !hasTarget();
  }

  /** "Evaluate the risk of a loan", but not "Evaluate a script". */
  private boolean judges(Verb verb) {
    return pairs(verb, Term.JUDGING_VERBS, Term.JUDGED_THINGS)
        && !summary().contains("rating")
        && !(verb.base().equals("evaluate")
            && vocabulary.get(Term.CODE_OBJECTS).occursIn(summary()));
  }

  private boolean pairs(Verb verb, Term verbs, Term phrases) {
    return vocabulary.get(verbs).contains(verb.base())
        && vocabulary.get(phrases).occursIn(summary());
  }

  /** "Resolve a handle to an id", but not "Resolve an issue". */
  private boolean resolvesName(Verb verb) {
    Phrases.Match name = vocabulary.get(Term.CONVERTED_OBJECTS).find(summary());
    return verb.base().equals("resolve")
        && (hasTarget() || (name != null && name.start() <= verb.end() + 1))
        && !vocabulary.get(Term.RESOLVED_THINGS).occursIn(summary());
  }

  private boolean hasTarget() {
    return vocabulary.get(Term.DIRECTIONS).occursIn(summary());
  }

  private boolean performsLookup(Verb verb) {
    List<String> words = summary();
    List<String> object =
        words.subList(verb.end(), Math.min(words.size(), verb.end() + LOOKUP_REACH));
    Phrases.Match lookup = vocabulary.get(Term.LOOKUPS).find(object);
    if (lookup == null || !vocabulary.get(Term.PERFORMING_VERBS).contains(verb.base())) {
      return false;
    }
    // Neither "Run a script to search" nor "Perform operations (search, update)" is a search.
    List<String> before = object.subList(0, lookup.start());
    return Stream.of(Term.CODE_OBJECTS, Term.PURPOSES, Term.SELECTOR_PARAMETERS, Term.PREPOSITIONS)
        .noneMatch(term -> vocabulary.get(term).occursIn(before));
  }

  /** An opening word that stands where a verb would, though none is known: "Frobs the status". */
  @Nullable String unknownVerb() {
    List<String> words = summary();
    boolean beforeObject =
        vocabulary.get(Term.VERB_OBJECTS).at(words, 1) != null
            && !pointsAtThing(words)
            && !NEED.matcher(opening).lookingAt();
    return beforeObject && lead() == null && !vocabulary.get(Term.SCOPED_BY).contains(words.get(0))
        ? Printable.line(words.get(0), MAX_QUOTED)
        : null;
  }

  /** Whether it names a thing rather than an action: "Status of the cluster". */
  boolean opensWithNoun() {
    List<String> words = summary();
    return !words.isEmpty()
        && (new UnknownVerbs(vocabulary).isNoVerb(words.get(0))
            || (words.get(0).equals("the") && !words.contains("tool"))
            || OPENING_NAME.matcher(opening).lookingAt()
            || (words.size() > 1 && vocabulary.get(Term.AFTER_NOUNS).contains(words.get(1))));
  }

  /** "The last build's log" and "Every open order", but not "A tool for builds". */
  boolean pointsAtThing(List<String> words) {
    return vocabulary.get(Term.POINTERS).at(words, 0) != null
        && !vocabulary.get(Term.DOERS).occursIn(head(words));
  }

  /** The summary up to its first preposition: "Open seats" in "Open seats on a flight". */
  List<String> head() {
    return head(summary());
  }

  private List<String> head(List<String> words) {
    Phrases.Match end = vocabulary.get(Term.HEAD_ENDS).find(words);
    return end == null ? words : words.subList(0, end.start());
  }

  /** The verb that opens the second sentence. */
  @Nullable Verb nextLead() {
    return sentences.size() > 1 ? opening(sentences.get(1)) : null;
  }

  /** The sentence that says no more than that nothing changes: "Read-only." */
  @Nullable String promise() {
    return sentences.stream()
        .filter(vocabulary.get(Term.PROMISES)::isExactly)
        .map(words -> String.join(" ", words))
        .findFirst()
        .orElse(null);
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

  /** The file or folder that the result goes to: "Extract the strings to a JSON file". */
  @Nullable String destination() {
    List<String> words = summary();
    for (int i = 1; i < words.size(); i++) {
      if (!vocabulary.get(Term.DIRECTIONS).contains(words.get(i))
          || words.get(i - 1).equals("path")) {
        continue;
      }
      List<String> rest = words.subList(i + 1, Math.min(words.size(), i + 1 + PLACE_REACH));
      Phrases.Match place = vocabulary.get(Term.PLACES).find(rest);
      // In "to analyze a file" the word only starts a purpose.
      if (place != null && !vocabulary.isVerb(rest.get(0)) && !isNegated(words, i)) {
        return words.get(i) + " " + String.join(" ", rest.subList(0, place.end()));
      }
    }
    return null;
  }

  /** Whether the opening word is inflected or has an object, as a noun would not. */
  boolean usesAsVerb(Verb lead) {
    List<String> words = summary();
    return lead.isInflected()
        || hasObject(words, lead)
        || (lead.end() < words.size()
            && vocabulary.get(Term.AFTER_VERBS).contains(words.get(lead.end())));
  }

  boolean isLight(Verb verb) {
    return vocabulary.get(Term.LIGHT_VERBS).contains(verb.base());
  }

  /** The verb that a sentence opens with. */
  @Nullable Verb opening(List<String> words) {
    int start = afterIntroduction(words);
    Phrases preamble = vocabulary.get(Term.PREAMBLE);
    for (var skip = preamble.at(words, start); skip != null; skip = preamble.at(words, start)) {
      start = skip.end();
    }
    Verb verb = vocabulary.inflectedVerbAt(words, start);
    return verb != null && isNoun(verb, words) ? null : verb;
  }

  /** "Groups of files", "Order history" and "Spend, clicks and views" open with a noun. */
  private boolean isNoun(Verb verb, List<String> words) {
    if (verb.reads() || verb.end() == words.size()) {
      return false;
    }
    String next = words.get(verb.end());
    if (verb.start() == 1 && pointsAtThing(words)) {
      return true;
    } else if (verb.strength() > Verb.USUALLY) {
      return false;
    }
    return vocabulary.namesState(verb, words)
        || (verb.text().endsWith("ing") && vocabulary.get(Term.FACTS).contains(next))
        || next.equals("of")
        || next.equals("s")
        || (!verb.isGrave() && ORDERED_LIST.matcher(opening).lookingAt())
        || (verb.strength() == Verb.OFTEN_NOUN
            && verb.isInflected()
            && List.of("for", "by").contains(next))
        || (next.equals("or")
            && OPENING_LIST.matcher(opening).lookingAt()
            && !verb.isInflected()
            && IntStream.of(1, 3).noneMatch(i -> vocabulary.verbAt(words, verb.end() + i) != null));
  }

  /** Praise or a product's name may come first: "A fast Acme tool for listing users". */
  private int afterIntroduction(List<String> words) {
    for (int i = 0; i < Math.min(words.size() - 1, LOOKUP_REACH); i++) {
      // The "use" of "Use this as the first tool to list users" is the caller's.
      boolean advises = i == 0 && words.get(0).equals("use") && words.get(1).equals("this");
      if (!advises && vocabulary.inflectedVerbAt(words, i) != null) {
        break;
      }
      if (vocabulary.get(Term.SELF_NAMES).contains(words.get(i)) && !Words.isPlural(words.get(i))) {
        return i;
      }
    }
    return 0;
  }

  boolean hasObject(List<String> words, Verb verb) {
    return vocabulary.get(Term.VERB_OBJECTS).at(words, verb.end()) != null;
  }

  boolean isNegated(List<String> words, int position) {
    return vocabulary
        .get(Term.NEGATIONS)
        .occursIn(words.subList(Math.max(0, position - NEGATION_REACH), position));
  }
}
