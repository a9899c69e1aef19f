/** The options that name an MCP server on the command line. */
@NullMarked
package io.toolgate.cli.target;

import org.jspecify.annotations.NullMarked;
