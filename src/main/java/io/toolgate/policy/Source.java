package io.toolgate.policy;

import io.toolgate.document.Position;

/**
 * Where a rule is written.
 *
 * @param text the rule on one line, in YAML's flow style, and cut if it is very long
 */
public record Source(Position position, String text) {}
