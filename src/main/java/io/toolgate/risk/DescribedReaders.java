package io.toolgate.risk;

import static io.toolgate.risk.Categorisation.opensWith;
import static io.toolgate.risk.Categorisation.quote;
import static io.toolgate.risk.Categorisation.says;

import io.toolgate.policy.Category;
import io.toolgate.text.Printable;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link HiddenReaders} whose name settles nothing, and whose description shows a reader. */
record DescribedReaders(Subject subject) {
  private static final int UNSPACED_VERB_REACH = 40;

  @Nullable String evidence() {
    return Stream.<Supplier<@Nullable String>>of(
            this::byOpening,
            this::byAsking,
            this::byChoices,
            this::byFacts,
            this::byPointing,
            this::byPromise,
            this::byUnspacedVerb)
        .map(Supplier::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** A name without a verb, described as "Computes the area". */
  private @Nullable String byOpening() {
    Verb lead = subject.description().lead();
    boolean reads = lead != null && lead.reads() && subject.description().usesAsVerb(lead);
    return lead != null && reads && subject.verb() == null && !mayAct() ? opensWith(lead) : null;
  }

  /** acme_play_reviews, which says "Get reviews", and forum_post, which says "Get a post". */
  private @Nullable String byAsking() {
    Verb verb = subject.verb();
    Verb lead = subject.description().lead();
    if (verb == null || lead == null) {
      return null;
    }
    boolean inside = verb.end() < subject.name().size();
    boolean object =
        verb.category() == Category.WRITE
            && subject.description().summary().stream()
                .map(Words::singular)
                .anyMatch(verb.base()::equals);
    // In patch_notes, which says "Get the patch notes", the two words are one noun.
    boolean compound =
        inside
            && !subject.verbIs(Term.PERFORMING_VERBS)
            && Collections.indexOfSubList(
                    subject.description().summary(),
                    subject.name().subList(verb.start(), verb.end() + 1))
                > 0;
    boolean newThings = verb.base().equals("new") && namesThings();
    boolean noun = compound || newThings || (verb.start() > 0 && (inside || object));
    return (noun || asksForFacts())
            && (subject.leadIs(Term.ASKING_VERBS) || (noun && returnsFacts()))
            && (verb.strength() <= Verb.USUALLY || (verb.start() > 0 && subject.namesReport()))
            && !subject.namesPlainChange()
            && (!subject.description().summary().contains("new") || newThings)
        ? opensWith(lead)
        : null;
  }

  /** "Returns an id" is said of changes too, but "Returns the latest price" is not. */
  private boolean returnsFacts() {
    return subject.leadIs(Term.PROSE_VERBS)
        && subject.leadIs(Term.LOOKUP_VERBS)
        && subject.terms(Term.REPORT_QUALIFIERS).occursIn(subject.description().head());
  }

  /** "Get a lock" may take one, but "Get the status" and "List locks" take nothing. */
  private boolean asksForFacts() {
    List<String> head = subject.description().head();
    return !subject.verbIs(Term.VAGUE_VERBS)
        && (subject.terms(Term.FACTS).occursIn(head)
            || head.contains("current")
            || head.contains("historical"))
        && !subject.furtherActions().mayOrderChange();
  }

  /** manage_boards, whose only actions are get and list. */
  private @Nullable String byChoices() {
    Verb lead = subject.description().lead();
    boolean open =
        (subject.nameIsOpen() || subject.verbIs(Term.VAGUE_VERBS))
            && (lead == null || lead.reads() || subject.leadIs(Term.VAGUE_VERBS))
            && !subject.namesPlainChange()
            && !mayAct();
    String selector = open ? new ParameterActions(subject).readingSelector() : null;
    return selector == null ? null : "the parameter " + quote(selector) + " only offers to read";
  }

  /** "Protocol hierarchy and endpoint stats": facts, and no word that could be an action. */
  private @Nullable String byFacts() {
    Description description = subject.description();
    Verb verb = subject.verb();
    boolean repeated = verb != null && description.summary().contains(verb.text());
    String facts = verb != null && repeated && verb.reads() ? verb.text() : facts();
    if (facts == null
        || description.lead() != null
        || description.unknownVerb() != null
        || !subject.nameIsOpen()
        || (verb != null && repeated && !verb.reads() && !subject.namesReport())
        || mayAct()
        || namesAction()
        || description.summary().contains("tools")
        || subject.furtherActions().mayOrderChange()) {
      return null;
    }
    // "Zorps widget status" opens with the name's own word, inflected as a verb is.
    String first = description.summary().get(0);
    boolean inflected =
        !subject.name().contains(first) && subject.name().contains(Words.singular(first));
    return inflected && !description.opensWithNoun() ? null : says(facts);
  }

  /** job_log, which says "The last lines of a job's log". */
  private @Nullable String byPointing() {
    Description description = subject.description();
    Verb verb = subject.verb();
    // "The" may also open what an order is about: pin_note, "The note to keep on top".
    boolean orders =
        verb != null
            && !verb.reads()
            && !(verb.strength() == Verb.OFTEN_NOUN && verb.start() > 0)
            && !(verb.strength() <= Verb.USUALLY && subject.nameEndsIn(Term.FACTS));
    return description.pointsAtThing(description.summary())
            && description.lead() == null
            && !orders
            && subject.terms(Term.DIRECTIONS).at(description.summary(), description.head().size())
                == null
            && !subject.verbIs(Term.VAGUE_VERBS)
            && !subject.namesPlainChange()
            && !mayAct()
            && !namesAction()
            && subject.parameter(Term.SELECTOR_PARAMETERS) == null
            && !subject.furtherActions().mayOrderChange()
        ? says(Printable.line(String.join(" ", description.head()), Description.MAX_QUOTED))
        : null;
  }

  /** "Workflow status" may run one, but "Guide to workflows" does not. */
  private boolean namesAction() {
    List<String> head = subject.description().head();
    List<String> summary = subject.description().summary();
    boolean onlyFacts = subject.terms(Term.FACTS).occursIn(head) && !summary.contains("and");
    return subject.inName(Term.ACTION_NOUNS) != null
        || subject.terms(Term.ACTION_NOUNS).occursIn(onlyFacts ? head : summary);
  }

  private @Nullable String facts() {
    // "The current time", but not "Step out of the current function".
    Phrases.Match qualifier =
        subject.terms(Term.REPORT_QUALIFIERS).find(subject.description().summary());
    if (qualifier != null
        && (qualifier.start() == 0
            || (qualifier.start() == 1 && subject.description().summary().get(0).equals("the")))) {
      return qualifier.text();
    }
    // After a word that may be a verb, "to a list" or "by status" tells where it acts.
    Description description = subject.description();
    boolean noun =
        description.opensWithNoun()
            || subject.terms(Term.PREAMBLE).at(description.summary(), 0) != null;
    int reach = noun ? Integer.MAX_VALUE : description.head().size();
    return Stream.of(Term.FACTS, Term.FINDINGS, Term.READ_ONLY)
        .map(term -> subject.terms(term).find(description.summary()))
        .filter(match -> match != null && match.start() < reach)
        .map(Phrases.Match::text)
        .findFirst()
        .orElseGet(this::things);
  }

  /**
   * "Unclaimed prizes" for acme_prizes, "Hourly tides for a port", "Weekly draw. Lists winners."
   */
  private @Nullable String things() {
    Description description = subject.description();
    List<String> head = description.head();
    if (subject.verb() != null
        || head.isEmpty()
        || !description.opensWithNoun()
        || head.contains("tool")
        || subject.parameter(Term.SELECTOR_PARAMETERS) != null) {
      return null;
    }
    String last = head.get(head.size() - 1);
    boolean scoped =
        subject.terms(Term.SCOPES).at(description.summary(), head.size()) != null
            && (Words.isPlural(last) || subject.terms(Term.MASS_NOUNS).contains(last));
    // A tool with a one-word name, such as notes, often does everything with them.
    boolean narrow = subject.name().size() > 1 || head.get(0).equals("all");
    return (narrow && (scoped || namesThings())) || readsNext()
        ? Printable.line(String.join(" ", description.summary()), Description.MAX_QUOTED)
        : null;
  }

  private boolean namesThings() {
    List<String> name = subject.name();
    return !name.isEmpty() && Words.isPlural(name.get(name.size() - 1));
  }

  /** "Returns an id" and "Waits for the end" are said of changes too. */
  private boolean readsNext() {
    Verb next = subject.description().nextLead();
    return next != null && next.reads() && !subject.terms(Term.FOLLOW_UPS).contains(next.base());
  }

  /** A verb that often only works something out, and a sentence that says so. */
  private @Nullable String byPromise() {
    Description description = subject.description();
    String promise = description.promise();
    Verb lead = description.lead();
    // "Compute the plan without writing it" outweighs a name that says annotate_plan.
    String harmless = subject.inSummary(Term.WITHOUT_EFFECT);
    if (harmless != null
        && lead != null
        && (lead.reads() || (lead.base().equals("prepare") && subject.nameIsOpen()))
        && !subject.leadIs(Term.PROSE_VERBS)
        && !subject.namesPlainChange()) {
      return says(harmless);
    }
    return promise != null
            && (subject.nameIsOpen()
                || subject.verbIs(Term.OPEN_VERBS)
                || (subject.leadIs(Term.PREVIEWS) && !subject.namesPlainChange()))
            && (lead == null
                || lead.strength() < Verb.USUALLY
                || lead.reads()
                || description.isLight(lead))
            && !subject.mentions(Term.CODE_OBJECTS)
            && subject.parameter(Term.SELECTOR_PARAMETERS) == null
            && !description.summary().contains("action")
            && !mayAct()
        ? says(promise)
        : null;
  }

  private @Nullable String byUnspacedVerb() {
    if (!subject.nameIsOpen() || mayAct() || subject.description().lead() != null) {
      return null;
    }
    String opening = subject.description().opening();
    String reading =
        subject
            .terms(Term.UNSPACED_READING)
            .inside(opening.substring(0, Math.min(opening.length(), UNSPACED_VERB_REACH)));
    // Later sentences mostly tell when to call the tool, in words that elsewhere mean a change.
    String first = subject.description().unspacedSummary();
    return reading == null
            || subject.terms(Term.UNSPACED_CHANGING).inside(first) != null
            || subject.terms(Term.UNSPACED_SAVING).inside(opening) != null
        ? null
        : says(reading);
  }

  private boolean mayAct() {
    return subject.name().stream()
            .filter(word -> !subject.terms(Term.OPEN_VERBS).contains(word))
            .anyMatch(new UnknownVerbs(subject.vocabulary())::looksLikeVerb)
        || subject.givesBack()
        || subject.nameEndsIn(Term.PARTICLES)
        || subject.parameter(Term.COMMAND_PARAMETERS) != null
        || subject.parameter(Term.STATEMENT_PARAMETERS) != null;
  }
}
