/** The servers behind the gateway, as they run: connections, tools and meters. */
@NullMarked
package io.toolgate.gateway.server;

import org.jspecify.annotations.NullMarked;
