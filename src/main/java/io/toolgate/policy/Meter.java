package io.toolgate.policy;

import io.toolgate.policy.condition.ArgumentPath;
import org.jspecify.annotations.Nullable;

/**
 * A limit, and how much of it a call takes.
 *
 * @param increment the millionths that a call takes if there is no {@code amountFrom}
 */
public record Meter(Limit limit, long increment, @Nullable ArgumentPath amountFrom) {}
