/** Conditions on a call's arguments: paths, operators, and what to make of a doubtful value. */
@NullMarked
package io.toolgate.policy.condition;

import org.jspecify.annotations.NullMarked;
