/** The lock file of reviewed tool definitions, and how a server's tools differ from it. */
@NullMarked
package io.toolgate.pin;

import org.jspecify.annotations.NullMarked;
