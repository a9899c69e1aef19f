/** Streamable HTTP towards a server. */
@NullMarked
package io.toolgate.upstream.http;

import org.jspecify.annotations.NullMarked;
