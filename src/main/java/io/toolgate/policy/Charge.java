package io.toolgate.policy;

/**
 * What one call takes from one bucket.
 *
 * @param amount millionths of a token; it may be zero, or more than the bucket can ever hold
 */
public record Charge(Limit limit, long amount) {}
