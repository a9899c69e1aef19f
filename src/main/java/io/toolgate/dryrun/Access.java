package io.toolgate.dryrun;

import io.toolgate.pin.Pin;
import io.toolgate.pin.Pins;
import io.toolgate.policy.Category;
import io.toolgate.policy.Rules;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One identity's ways into one server.
 *
 * @param grants in the order in which they are tried; none means no access
 * @param shadow whether the gateway only records this server's verdicts
 */
public record Access(
    String server, String identity, List<Rules> grants, @Nullable Pins pins, boolean shadow) {

  /** A pinned tool's category is the reviewed one, whatever else is claimed. */
  public @Nullable Category categoryOf(String tool, @Nullable Category otherwise) {
    return pins == null ? otherwise : pins.find(tool).map(Pin::category).orElse(otherwise);
  }

  /** A tool that no list would show is refused by its policy, whatever the lock file says. */
  boolean withholds(String tool) {
    return pins != null
        && pins.find(tool).isEmpty()
        && Arrays.stream(Category.values())
            .anyMatch(
                category -> grants.stream().anyMatch(rules -> rules.listsTool(tool, category)));
  }
}
