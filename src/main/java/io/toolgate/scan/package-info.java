/** Asks a server, or a saved list, for its tools and for evidence of who it is. */
@NullMarked
package io.toolgate.scan;

import org.jspecify.annotations.NullMarked;
