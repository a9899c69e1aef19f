/** Presents servers that talk over one two-way channel, stdio or HTTP+SSE, as Streamable HTTP. */
@NullMarked
package io.toolgate.upstream.bridge;

import org.jspecify.annotations.NullMarked;
