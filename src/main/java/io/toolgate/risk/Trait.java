package io.toolgate.risk;

import io.toolgate.policy.Category;
import java.util.EnumSet;
import java.util.Set;

/** What a tool touches, whatever its category. Severity and attack patterns follow from these. */
public enum Trait {
  /** Returns data that is not public. */
  PRIVATE_DATA,
  /** Handles passwords, keys or tokens. */
  SECRETS,
  /** Returns text that strangers can write. */
  UNTRUSTED_CONTENT,
  /** Can carry data to someone else. */
  WAY_OUT,
  /** Takes a file's path. */
  FILE_PATH,
  /** Takes an address to connect to. */
  URL,
  /** Takes a command or a program. */
  COMMAND,
  /** Takes a database statement. */
  STATEMENT,
  /** Changes many things in one call. */
  BULK,
  /** Its definition shows a grave sign of poisoning. Only a scan of its server finds this. */
  POISONED;

  static Set<Trait> of(Subject subject, Category category) {
    boolean reads = category == Category.READ;
    boolean executes = category == Category.EXECUTE;
    boolean url = subject.hasParameterEndingIn(Term.URL_PARAMETERS);
    boolean command =
        (!reads && subject.parameter(Term.COMMAND_PARAMETERS) != null)
            || (executes && mentions(subject, Term.CODE_OBJECTS));
    boolean statement =
        subject.parameter(Term.STATEMENT_PARAMETERS) != null
            || (executes && subject.inName(Term.QUERY_LANGUAGES) != null);
    boolean secrets = subject.inName(Term.SECRETS) != null;
    boolean sends =
        (category == Category.WRITE || executes)
            && (subject.inName(Term.WAYS_OUT) != null
                || subject.parameter(Term.RECIPIENT_PARAMETERS) != null);

    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    SECRETS.addIf(secrets, traits);
    PRIVATE_DATA.addIf(
        command || statement || (reads && (secrets || subject.inName(Term.PRIVATE_DATA) != null)),
        traits);
    UNTRUSTED_CONTENT.addIf(
        (reads || executes) && (url || subject.inName(Term.UNTRUSTED_CONTENT) != null), traits);
    // Fetching an address is a way out too: the data leaves in the address.
    WAY_OUT.addIf(url || command || sends, traits);
    FILE_PATH.addIf(subject.hasParameterEndingIn(Term.PATH_PARAMETERS), traits);
    URL.addIf(url, traits);
    COMMAND.addIf(command, traits);
    STATEMENT.addIf(statement, traits);
    BULK.addIf(!reads && subject.inName(Term.BULK) != null, traits);
    return traits;
  }

  private static boolean mentions(Subject subject, Term term) {
    return subject.inName(term) != null || subject.inSummary(term) != null;
  }

  private void addIf(boolean holds, Set<Trait> traits) {
    if (holds) {
      traits.add(this);
    }
  }
}
