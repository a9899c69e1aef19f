/** The HTTP+SSE transport of revision 2024-11-05. */
@NullMarked
package io.toolgate.upstream.sse;

import org.jspecify.annotations.NullMarked;
