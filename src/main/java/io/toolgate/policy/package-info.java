/** The policy model and its evaluator: pure functions from a call to a decision. */
@NullMarked
package io.toolgate.policy;

import org.jspecify.annotations.NullMarked;
