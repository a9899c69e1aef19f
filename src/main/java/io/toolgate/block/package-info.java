/** The emergency stop: identities that may do nothing, on every replica. */
@NullMarked
package io.toolgate.block;

import org.jspecify.annotations.NullMarked;
