/** Sends an admitted request upstream, and carries the reply back. */
@NullMarked
package io.toolgate.gateway.relay;

import org.jspecify.annotations.NullMarked;
