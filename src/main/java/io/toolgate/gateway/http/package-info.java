/** The Streamable HTTP listener that agents connect to. */
@NullMarked
package io.toolgate.gateway.http;

import org.jspecify.annotations.NullMarked;
