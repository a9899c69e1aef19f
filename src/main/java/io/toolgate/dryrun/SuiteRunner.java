package io.toolgate.dryrun;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs each case on a clock and buckets of its own. */
public final class SuiteRunner {
  private final Suite suite;
  private final Coverage coverage = new Coverage();

  private SuiteRunner(Suite suite) {
    this.suite = suite;
  }

  public static Report run(Suite suite) {
    SuiteRunner runner = new SuiteRunner(suite);
    List<Report.CaseResult> results = new ArrayList<>();
    for (Suite.Case each : suite.cases()) {
      results.add(new Report.CaseResult(each.name(), each.position(), runner.firstFailure(each)));
    }
    return new Report(suite.file(), results, runner.coverage.unreached(suite.target().policies()));
  }

  private Report.@Nullable Failure firstFailure(Suite.Case each) {
    Simulator simulator = new Simulator(suite.start());
    for (Suite.Step step : each.steps()) {
      if (step instanceof Suite.Wait wait) {
        simulator.advance(wait.duration());
      } else if (step instanceof Suite.Send send) {
        for (int round = 1; round <= send.repeat(); round++) {
          Result result = simulator.send(send.access(), send.session(), send.request());
          coverage.note(result);
          String mismatch = mismatch(send, result);
          if (mismatch != null) {
            String which =
                send.repeat() == 1 ? "" : " (call " + round + " of " + send.repeat() + ")";
            return new Report.Failure(
                send.position(), send.request().name() + which + ": " + mismatch);
          }
        }
      }
    }
    return null;
  }

  private static @Nullable String mismatch(Suite.Send send, Result result) {
    Suite.Expectation expected = send.expectation();
    if (result.outcome() != expected.outcome()) {
      return "expected " + expected.outcome().key() + ", but " + account(result);
    } else if (expected.rule() != null && !expected.rule().equals(result.rule())) {
      return "expected the rule " + expected.rule() + ", but " + account(result);
    } else if (expected.reason() != null && !result.reason().contains(expected.reason())) {
      return "expected a reason with \"" + expected.reason() + "\", but " + account(result);
    } else if (expected.listed() != null
        && expected.listed() != send.request().isListed(send.access())) {
      return expected.listed()
          ? "expected it in the list, but it is left out"
          : "expected it to be left out, but it is listed";
    }
    return null;
  }

  private static String account(Result result) {
    String place =
        result.source(result.rule()).map(source -> " (" + source.position() + ")").orElse("");
    return "it was "
        + result.outcome().key()
        + " by "
        + result.rule()
        + place
        + (result.reason().isEmpty() ? "" : ": " + result.reason());
  }
}
