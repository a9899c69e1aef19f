package io.toolgate.risk;

import io.toolgate.files.Resources;
import io.toolgate.policy.Category;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The words that the classifier knows, read from {@code verbs.txt} and {@code terms.txt}. */
public final class Vocabulary {
  private record Meaning(Category category, int strength) {}

  private static final int LONGEST_VERB = 3;
  private static final int LONGEST_WORD = 16;

  /** The native build makes it, so its thousands of objects cost no collection any time. */
  private static final class Standard {
    static final Vocabulary VOCABULARY = new Vocabulary();
  }

  private final Map<String, Meaning> verbs = new HashMap<>();
  private final Map<Term, Phrases> terms = new EnumMap<>(Term.class);

  private Vocabulary() {
    sections("verbs.txt").forEach(this::addVerbs);
    Map<String, List<String>> sections = sections("terms.txt");
    for (Term term : Term.values()) {
      terms.put(
          term, new Phrases(Objects.requireNonNull(sections.get(term.heading()), term.heading())));
    }
  }

  /** The shipped vocabulary, loaded on first use. */
  public static Vocabulary standard() {
    return Standard.VOCABULARY;
  }

  /** One section of the terms. */
  public Phrases get(Term term) {
    return Objects.requireNonNull(terms.get(term));
  }

  /** Whether the word is surely a verb, as the first word of a tool's name would be. */
  public boolean isVerb(String word) {
    Meaning meaning = verbs.get(word);
    return meaning != null && meaning.strength() >= Verb.USUALLY;
  }

  /** Whether the word is hardly ever anything but a verb, unlike "refresh" in refresh_token. */
  public boolean isSureVerb(String word) {
    Meaning meaning = verbs.get(word);
    return meaning != null && meaning.strength() >= Verb.NEARLY_ALWAYS;
  }

  /** The longest verb that starts at this word, in its base form only: "updates" is a noun. */
  @Nullable Verb verbAt(List<String> words, int start) {
    return start < words.size() ? verbAt(words, start, words.get(start)) : null;
  }

  /** As {@link #verbAt(List, int)}, but also "creates" and "creating", as prose has them. */
  @Nullable Verb inflectedVerbAt(List<String> words, int start) {
    if (start >= words.size()) {
      return null;
    }
    for (String base : baseForms(words.get(start))) {
      Verb verb = verbAt(words, start, base);
      if (verb != null && verb.strength() > Verb.REPORT_NOUN) {
        return verb;
      }
    }
    return null;
  }

  /** Whether the word only says whose state is meant, as "order" does in order_history. */
  boolean namesState(Verb verb, List<String> words) {
    return verb.strength() <= Verb.USUALLY
        && !verb.reads()
        && !words.contains("to")
        && get(Term.SUBJECTS).contains(verb.base())
        && get(Term.STATES).at(words, verb.end()) != null;
  }

  /** The verb that opens a word written without breaks, such as "deleteuser". */
  @Nullable Verb gluedVerb(String word, int position) {
    for (int length = Math.min(LONGEST_WORD, word.length() - 3); length >= 3; length--) {
      String base = word.substring(0, length);
      Meaning meaning = verbs.get(base);
      // Short verbs open too many other words: address, payload, delta.
      if (meaning != null
          && meaning.strength() >= Verb.NEARLY_ALWAYS
          && (length > 4 || meaning.strength() > Verb.NEARLY_ALWAYS)
          && (meaning.category() == Category.READ
              || !get(Term.WORD_ENDINGS).contains(word.substring(length)))) {
        return new Verb(base, base, meaning.category(), Verb.OFTEN_NOUN, position, position + 1);
      }
    }
    return null;
  }

  private @Nullable Verb verbAt(List<String> words, int start, String first) {
    for (int end = Math.min(words.size(), start + LONGEST_VERB); end > start; end--) {
      String base =
          end == start + 1 ? first : first + "-" + String.join("-", words.subList(start + 1, end));
      Meaning meaning = end == start + 1 ? meaningOfWord(base) : verbs.get(base);
      if (meaning != null) {
        String text = String.join(" ", words.subList(start, end));
        return new Verb(text, base, meaning.category(), meaning.strength(), start, end);
      }
    }
    return null;
  }

  /** Undoing or redoing a change is a change, whether or not that verb is listed. */
  private @Nullable Meaning meaningOfWord(String word) {
    Meaning listed = verbs.get(word);
    if (listed != null || !(word.startsWith("un") || word.startsWith("re"))) {
      return listed;
    }
    Meaning stem = verbs.get(word.substring(2));
    if (stem == null || stem.category() == Category.READ) {
      return null;
    }
    return word.startsWith("un") ? new Meaning(Category.WRITE, Verb.USUALLY) : stem;
  }

  private static List<String> baseForms(String word) {
    if (word.endsWith("ies")) {
      return List.of(word, cut(word, 3) + "y");
    }
    if (word.endsWith("es")) {
      return List.of(word, cut(word, 1), cut(word, 2));
    }
    if (word.endsWith("s")) {
      return List.of(word, cut(word, 1));
    }
    if (word.endsWith("ing") && word.length() > 5) {
      return List.of(word, cut(word, 3), cut(word, 3) + "e", cut(word, 4));
    }
    return List.of(word);
  }

  private static String cut(String word, int letters) {
    return word.substring(0, word.length() - letters);
  }

  private void addVerbs(String heading, List<String> entries) {
    int space = heading.indexOf(' ');
    Meaning meaning =
        new Meaning(
            Category.valueOf(heading.substring(0, space).toUpperCase(Locale.ROOT)),
            Integer.parseInt(heading.substring(space + 1)));
    for (String entry : entries) {
      if (verbs.put(entry, meaning) != null) {
        throw new IllegalStateException("verbs.txt lists `" + entry + "` twice");
      }
    }
  }

  private static Map<String, List<String>> sections(String file) {
    Map<String, List<String>> sections = new LinkedHashMap<>();
    List<String> entries = new ArrayList<>();
    for (String line : Resources.text("risk/" + file).lines().map(String::strip).toList()) {
      if (line.startsWith("[")) {
        entries = new ArrayList<>();
        sections.put(line.substring(1, line.length() - 1), entries);
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        entries.addAll(List.of(line.split(" +", -1)));
      }
    }
    return sections;
  }
}
