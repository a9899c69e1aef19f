/**
 * Reads every spelling of a policy into one model, and reports all that is wrong with it at once.
 */
@NullMarked
package io.toolgate.policy.read;

import org.jspecify.annotations.NullMarked;
