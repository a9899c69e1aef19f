/** Netty handlers that both sides of the gateway use. */
@NullMarked
package io.toolgate.net;

import org.jspecify.annotations.NullMarked;
