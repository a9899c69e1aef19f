/** Servers that run as child processes. */
@NullMarked
package io.toolgate.upstream.stdio;

import org.jspecify.annotations.NullMarked;
