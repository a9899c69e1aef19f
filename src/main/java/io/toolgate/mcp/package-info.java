/** The protocol: messages, the headers that mirror them, and event-stream framing. */
@NullMarked
package io.toolgate.mcp;

import org.jspecify.annotations.NullMarked;
