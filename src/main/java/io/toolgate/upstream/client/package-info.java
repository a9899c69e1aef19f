/** A small MCP client, for the questions that toolgate itself asks a server. */
@NullMarked
package io.toolgate.upstream.client;

import org.jspecify.annotations.NullMarked;
