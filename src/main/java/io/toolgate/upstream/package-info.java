/** The gateway's view of an MCP server: Streamable HTTP exchanges, whatever the transport. */
@NullMarked
package io.toolgate.upstream;

import org.jspecify.annotations.NullMarked;
