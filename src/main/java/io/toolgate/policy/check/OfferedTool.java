package io.toolgate.policy.check;

import io.toolgate.json.JsonValue;
import io.toolgate.policy.Category;
import org.jspecify.annotations.Nullable;

/** A tool as its server lists it, with its category if that is known. */
public record OfferedTool(String name, JsonValue inputSchema, @Nullable Category category) {}
