package io.toolgate.gateway.server;

import io.toolgate.policy.Category;
import org.jspecify.annotations.Nullable;

/**
 * What the gateway knows of a tool beyond its name.
 *
 * @param definitionDigest of its pin; empty if it has none
 * @param withheld why its pin keeps it from agents, if it does
 */
public record ToolStanding(
    @Nullable Category category, String definitionDigest, @Nullable String withheld) {
  public static final ToolStanding UNKNOWN = new ToolStanding(null, "", null);
}
