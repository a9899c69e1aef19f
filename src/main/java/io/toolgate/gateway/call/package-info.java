/** One request on its way through the gateway, and the ways it can be answered. */
@NullMarked
package io.toolgate.gateway.call;

import org.jspecify.annotations.NullMarked;
