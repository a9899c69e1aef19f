package io.toolgate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.read.Policies;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One decision in a large policy: nine entries in ten are exact names and the rest are patterns,
 * each with an argument rule and a limit. Calls go round the whole policy, so that no single entry
 * stays in the processor's cache. Run it with {@code bench/decision}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class DecisionBenchmark {
  private static final String RULE =
      """
      {"deny_if": [{"conditions": [{"path": "args.amount", "op": "gt", "value": 5000}]}],
       "rate_limit": {"max": 100, "window": 60}}""";

  /** How a call finds its rule. */
  public enum Match {
    EXACT,
    PATTERN,
    NONE
  }

  @Param({"1000", "10000"})
  public int rules;

  @Param public Match match;

  private Policy policy;
  private String[] tools;
  private JsonValue arguments;
  private int next;

  @Setup
  public void compile() {
    int patterns = rules / 10;
    var json = new StringBuilder("{\"version\": \"1\", \"default\": \"deny\", \"tools\": {");
    for (int i = 0; i < rules; i++) {
      String key = i < patterns ? "family" + i + "_*" : "tool_" + i;
      json.append(i == 0 ? "" : ",").append("\"" + key + "\": " + RULE);
    }
    policy = Policies.parse("large.json", json.append("}}").toString().getBytes(UTF_8));
    arguments = JsonValue.of("{\"currency\":\"eur\",\"amount\":120}");

    tools = new String[rules - patterns];
    for (int i = 0; i < tools.length; i++) {
      tools[i] =
          switch (match) {
            case EXACT -> "tool_" + (patterns + i);
            case PATTERN -> "family" + (i % patterns) + "_member" + i;
            case NONE -> "unknown_" + i;
          };
      Decision decision = policy.tool(new ToolCall(tools[i], arguments, null));
      if (decision instanceof Decision.Allow == (match == Match.NONE)) {
        throw new IllegalStateException("not the decision to be measured: " + decision);
      }
    }
  }

  @Benchmark
  public Decision decide() {
    next = next + 1 == tools.length ? 0 : next + 1;
    return policy.tool(new ToolCall(tools[next], arguments, null));
  }
}
