/** Chooses the transport for a server. */
@NullMarked
package io.toolgate.upstream.connect;

import org.jspecify.annotations.NullMarked;
