package io.toolgate.risk;

import io.toolgate.policy.Category;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A verb of the vocabulary, found among words.
 *
 * @param text the words as they stand
 * @param base the vocabulary's form of them
 * @param strength how surely they are a verb rather than a noun, on the scale of {@code verbs.txt}
 */
record Verb(String text, String base, Category category, int strength, int start, int end) {
  static final int REPORT_NOUN = 0;
  static final int OFTEN_NOUN = 1;
  static final int USUALLY = 2;
  static final int NEARLY_ALWAYS = 3;

  static final Comparator<Verb> BY_HARM = Comparator.comparingInt(verb -> Harm.rank(verb.category));

  Verb asReading() {
    return new Verb(text, base, Category.READ, strength, start, end);
  }

  Verb asSureReading() {
    return new Verb(text, base, Category.READ, Math.max(strength, USUALLY), start, end);
  }

  boolean isInflected() {
    return !text.replace(' ', '-').equals(base);
  }

  /** Whether it does more harm than the other, or there is none. */
  boolean outranks(@Nullable Verb other) {
    return other == null || BY_HARM.compare(this, other) > 0;
  }

  /** Whether it destroys or spends. */
  boolean isGrave() {
    return Harm.rank(category) >= Harm.rank(Category.DESTRUCTIVE);
  }

  boolean reads() {
    return category == Category.READ;
  }
}
