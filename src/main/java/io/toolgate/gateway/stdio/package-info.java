/** Serves one agent on standard input and output, as a Streamable HTTP client of the pipeline. */
@NullMarked
package io.toolgate.gateway.stdio;

import org.jspecify.annotations.NullMarked;
