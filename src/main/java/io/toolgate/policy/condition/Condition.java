package io.toolgate.policy.condition;

import static java.util.stream.Collectors.joining;

import io.toolgate.json.JsonValue;
import java.util.List;

/** One comparison of an argument with a value, compiled. */
public final class Condition {
  private static final int MAX_VALUES_DESCRIBED = 10;

  private final ArgumentPath path;
  private final Operator operator;
  private final List<Literal> values;
  private final Comparison comparison;
  private final Reading whenMissing;

  /**
   * Compiles a condition whose values have the types that its operator takes.
   *
   * @throws IllegalArgumentException if a value is not a usable expression, folder or host; the
   *     message is for the policy's author
   */
  public Condition(ArgumentPath path, Operator operator, List<Literal> values) {
    this.path = path;
    this.operator = operator;
    this.values = List.copyOf(values);
    this.comparison = Comparisons.of(operator, this.values);
    this.whenMissing = asksForAbsence() ? Reading.MET : Reading.MISSING;
  }

  public ArgumentPath path() {
    return path;
  }

  public Operator operator() {
    return operator;
  }

  public List<Literal> values() {
    return values;
  }

  /** Whether this is {@code exists: false}. */
  public boolean asksForAbsence() {
    return operator == Operator.EXISTS && values.contains(new Literal.Flag(false));
  }

  /** What the arguments hold; of several elements, the one that settles the matter. */
  public Reading read(JsonValue arguments, Use use) {
    Verdict verdict = new Verdict(use);
    path.visit(arguments, verdict);
    return verdict.reading;
  }

  /** Judges a value other than null as if the path had led to it. */
  public Reading compare(JsonValue value) {
    return comparison.of(value);
  }

  /** Whether a requirement is satisfied, or a trigger set off, by this reading. */
  public boolean holds(Reading reading, Use use) {
    return switch (reading) {
      case MET -> true;
      case UNMET, EMPTY -> false;
      case MISSING -> use == Use.TRIGGER && operator.isTriggeredByMissing();
      case UNREADABLE, OTHER_CASE -> use == Use.TRIGGER;
    };
  }

  /** The condition in words, such as {@code args.amount is more than 5000}. */
  @Override
  public String toString() {
    if (operator == Operator.EXISTS) {
      return path + (asksForAbsence() ? " is absent" : " is present");
    }
    String listed =
        values.stream().limit(MAX_VALUES_DESCRIBED).map(Literal::toString).collect(joining(", "));
    int more = values.size() - MAX_VALUES_DESCRIBED;
    return path
        + " "
        + operator.words()
        + " "
        + listed
        + (more > 0 ? " and " + more + " more" : "");
  }

  /** Visits every element even when the answer is known, since any may hide a second spelling. */
  private final class Verdict implements ArgumentPath.Visitor {
    private final Use use;
    private Reading reading = Reading.EMPTY;
    private boolean settled;

    Verdict(Use use) {
      this.use = use;
    }

    @Override
    public void value(JsonValue value) {
      if (settled) {
        return;
      }
      if (!path.counts()) {
        note(comparison.of(value));
      } else {
        note(
            value.isArray()
                ? comparison.of(JsonValue.of(String.valueOf(value.size())))
                : Reading.UNREADABLE);
      }
    }

    @Override
    public void gap(Reading reason) {
      if (reason == Reading.OTHER_CASE || !settled) {
        note(reason == Reading.MISSING ? whenMissing : reason);
      }
    }

    private void note(Reading next) {
      reading = next;
      settled = holds(next, use) == (use == Use.TRIGGER);
    }
  }
}
