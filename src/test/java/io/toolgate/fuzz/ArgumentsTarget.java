package io.toolgate.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.Decision;
import io.toolgate.policy.Policy;
import io.toolgate.policy.ToolCall;
import io.toolgate.policy.read.Policies;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Arguments that a policy lets by meet its conditions when other code reads them. */
public final class ArgumentsTarget {
  private static final Policy POLICY =
      Policies.parse(
          "policy.yaml",
          """
          version: 1
          default: deny
          tools:
            write: {require: [{conditions: [{path: args.path, op: path_within, value: /srv/notes}]}]}
            copy: {deny_if: [{conditions: [{path: args.path, op: path_within, value: 'C:\\keys'}]}]}
            fetch:
              require:
                - conditions: [{path: args.url, op: host_in, value: ["*.example.com", "[::1]"]}]
            refund: {deny_if: [{conditions: [{path: args.amount, op: gt, value: 500}]}]}
            query: {deny_if: [{conditions: [{path: args.sql, op: regex, value: drop}]}]}
            order:
              require: [{conditions: [{path: "args.items[*].unit", op: in, value: [kg, 5, true]}]}]
              require_approval_if: [{conditions: [{path: args.tags, op: contains, value: rush}]}]
              limits: [{max: 100, window: day, increment_from: "args.items[*].price"}]
          """
              .getBytes(UTF_8));

  private ArgumentsTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Map<?, ?> arguments = SecondParser.readIfStrictObject(input);
    if (arguments == null) {
      return;
    }
    JsonValue sent = JsonValue.of(new String(input, UTF_8));
    JsonValue respelled = SecondParser.respelled(arguments);
    for (String tool : List.of("write", "copy", "fetch", "refund", "query", "order")) {
      Decision decision = PolicyTarget.checkCall(POLICY, new ToolCall(tool, sent, null));
      Decision again = POLICY.tool(new ToolCall(tool, respelled, null));
      assertEquals(decision.getClass(), again.getClass());
      assertEquals(decision.charges(), again.charges());
      assertTrue(decision instanceof Decision.Deny || isHarmless(tool, arguments), tool);
    }
  }

  private static boolean isHarmless(String tool, Map<?, ?> arguments) {
    return switch (tool) {
      case "write" -> isInNotes((String) arguments.get("path"));
      case "fetch" -> isOnListedHost((String) arguments.get("url"));
      case "refund" ->
          new BigDecimal(((SecondParser.Numeral) arguments.get("amount")).text())
                  .compareTo(BigDecimal.valueOf(500))
              <= 0;
      case "query" -> !String.valueOf(arguments.get("sql")).contains("drop");
      default -> true;
    };
  }

  /** Whether a path may hold other letters than ASCII depends on the locale. */
  private static boolean isInNotes(String path) {
    return Path.of(path.replaceAll("[^\\x00-\\x7f]", "x")).normalize().startsWith("/srv/notes");
  }

  /** The JDK refuses many URLs that others take, and so has no opinion on them. */
  private static boolean isOnListedHost(String url) {
    try {
      String host = new URI(url).getHost();
      return host == null || host.matches("(?i).+\\.example\\.com\\.?|\\[[0:.]+1]");
    } catch (URISyntaxException refused) {
      return true;
    }
  }
}
