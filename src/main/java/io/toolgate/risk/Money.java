package io.toolgate.risk;

import static io.toolgate.policy.Category.FINANCIAL;
import static io.toolgate.risk.Categorisation.described;
import static io.toolgate.risk.Categorisation.quote;
import static io.toolgate.risk.Confidence.MEDIUM;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds that a tool which changes something moves money or commits to it. */
record Money(Subject subject) {
  @Nullable Categorisation find() {
    String phrase = subject.description().states(Term.MOVES_MONEY);
    if (phrase != null) {
      return described(FINANCIAL, phrase);
    }
    NameReader.Reading name = subject.reading();
    if (name == null || !subject.verbIs(Term.COMMITTING_VERBS)) {
      return null;
    }
    String object = moneyObject(name.verb());
    return object == null
        ? null
        : new Categorisation(FINANCIAL, MEDIUM, "it concerns money (" + quote(object) + ")");
  }

  /** A call that is paid for spends money, even if it only fetches. */
  @Nullable Categorisation paidCall() {
    String phrase = subject.description().states(Term.PAYS_PER_CALL);
    if (phrase != null) {
      return described(FINANCIAL, phrase);
    }
    return subject.name().contains("402") && subject.inName(Term.PAID_REQUESTS) != null
        ? new Categorisation(
            FINANCIAL, MEDIUM, "it pays for what it fetches (" + quote("402") + ")")
        : null;
  }

  private @Nullable String moneyObject(Verb verb) {
    Vocabulary vocabulary = subject.vocabulary();
    List<String> name = subject.name();
    boolean priced =
        subject.parameter(Term.MONEY_CONTEXT) != null || subject.mentions(Term.MONEY_CONTEXT);
    boolean otherSense = !priced && subject.mentions(Term.NOT_MONEY);
    for (int i = 0; i < name.size(); i++) {
      Phrases.Match compound = vocabulary.get(Term.COMPOUND_NOUNS).at(name, Math.max(0, i - 1));
      if (!name.get(i).equals(verb.text())
          && compound == null
          && vocabulary.get(Term.COMPOUND_NOUNS).at(name, i) == null
          && !(otherSense && vocabulary.get(Term.MAYBE_MONEY).contains(name.get(i)))
          && vocabulary.get(Term.MONEY).at(name, i) != null) {
        return name.get(i);
      }
    }
    if (!priced) {
      return null;
    }
    return subject.verbIs(Term.MONEY) ? verb.text() : subject.inName(Term.MONEY_IN_CONTEXT);
  }
}
