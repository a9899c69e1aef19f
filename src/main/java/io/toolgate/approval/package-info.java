/** Calls that wait for a person: holding, deciding, and running each at most once. */
@NullMarked
package io.toolgate.approval;

import org.jspecify.annotations.NullMarked;
