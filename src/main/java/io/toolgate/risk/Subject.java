package io.toolgate.risk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tool under examination: its definition cut into words, once. */
record Subject(
    Tool tool,
    List<String> name,
    NameReader.@Nullable Reading reading,
    Description description,
    Vocabulary vocabulary) {

  static Subject of(Tool tool, Vocabulary vocabulary) {
    List<String> name = Words.ofName(tool.name());
    return new Subject(
        tool,
        name,
        new NameReader(vocabulary).read(name),
        new Description(tool.description(), vocabulary),
        vocabulary);
  }

  /** The name's verb. */
  @Nullable Verb verb() {
    return reading == null ? null : reading.verb();
  }

  /**
   * Whether the name orders no change: it has no verb, a reading one, or one that may be a noun.
   */
  boolean nameIsOpen() {
    return reading == null
        || reading.verb().reads()
        || ((reading.tentative() || qualifiesReport(reading.verb())) && !namesPlainChange());
  }

  /** Whether the name orders a change that no description can explain away. */
  boolean namesPlainChange() {
    return reading != null && (reading.verb().isGrave() || verbIs(Term.PLAIN_CHANGES));
  }

  /** Whether it takes plain words to overturn the name, as for get and list but not for analyze. */
  boolean surelyReads() {
    return verbIs(Term.SURE_LOOKUPS) || description.promise() != null;
  }

  /** As "triage" does in incident_triage_summary, and "sync" in sync_status: "Current state". */
  private boolean qualifiesReport(Verb verb) {
    return (verb.start() > 0 || description.opensWithNoun())
        && verb.strength() <= Verb.USUALLY
        && namesReport();
  }

  /** return_loan gives something back, and not to the caller. */
  boolean givesBack() {
    return name.indexOf("return") == 0;
  }

  boolean nameEndsIn(Term term) {
    return !name.isEmpty() && vocabulary.get(term).contains(name.get(name.size() - 1));
  }

  /** Whether the name ends in a kind of report. */
  boolean namesReport() {
    Verb last = name.isEmpty() ? null : vocabulary.verbAt(name, name.size() - 1);
    return last != null && last.strength() == Verb.REPORT_NOUN;
  }

  FurtherActions furtherActions() {
    return new FurtherActions(description, vocabulary, surelyReads());
  }

  Phrases terms(Term term) {
    return vocabulary.get(term);
  }

  /** Whether the name's verb is in this section. */
  boolean verbIs(Term term) {
    return reading != null && vocabulary.get(term).contains(reading.verb().base());
  }

  /** Whether the description's opening verb is in this section. */
  boolean leadIs(Term term) {
    Verb lead = description.lead();
    return lead != null && vocabulary.get(term).contains(lead.base());
  }

  @Nullable String inName(Term term) {
    return text(vocabulary.get(term).find(name));
  }

  @Nullable String inSummary(Term term) {
    return text(vocabulary.get(term).find(description.summary()));
  }

  @Nullable String inNameOrSummary(Term term) {
    String named = inName(term);
    return named == null ? inSummary(term) : named;
  }

  /** Whether the name or the description's first sentence has a word of this section. */
  boolean mentions(Term term) {
    return inNameOrSummary(term) != null;
  }

  /** The first parameter whose whole name is in this section. */
  @Nullable String parameter(Term term) {
    for (Tool.Parameter parameter : tool.parameters()) {
      if (vocabulary.get(term).isExactly(parameter.words())) {
        return parameter.name();
      }
    }
    return null;
  }

  /** Whether a parameter's name ends in a word of this section, as {@code source_path} does. */
  boolean hasParameterEndingIn(Term term) {
    return tool.parameters().stream()
        .map(Tool.Parameter::words)
        .anyMatch(
            words ->
                !words.isEmpty() && vocabulary.get(term).contains(words.get(words.size() - 1)));
  }

  private static @Nullable String text(Phrases.@Nullable Match match) {
    return match == null ? null : match.text();
  }
}
