package io.toolgate.policy.match;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a name matched.
 *
 * @param matches the value of the exact name, or else of every matching pattern, the pattern with
 *     the most fixed characters first
 * @param otherCase a value whose key matches only when letter case is ignored
 */
public record Lookup<T>(List<T> matches, @Nullable T otherCase) {}
