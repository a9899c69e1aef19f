/** Names and patterns, indexed so that a look-up does not grow with their number. */
@NullMarked
package io.toolgate.policy.match;

import org.jspecify.annotations.NullMarked;
