/** Decides calls as the gateway would, without a server, and runs files of such calls as tests. */
@NullMarked
package io.toolgate.dryrun;

import org.jspecify.annotations.NullMarked;
