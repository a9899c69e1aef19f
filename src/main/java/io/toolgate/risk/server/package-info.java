/** A server's record: who it is, what its tools add up to, and its grade. */
@NullMarked
package io.toolgate.risk.server;

import org.jspecify.annotations.NullMarked;
