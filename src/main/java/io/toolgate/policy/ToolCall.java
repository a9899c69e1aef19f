package io.toolgate.policy;

import io.toolgate.json.JsonValue;
import org.jspecify.annotations.Nullable;

/**
 * A {@code tools/call} as a policy sees it.
 *
 * @param arguments an object; an empty one if the call has no arguments
 * @param category what kind of tool it is, if that is known
 */
public record ToolCall(String tool, JsonValue arguments, @Nullable Category category) {}
