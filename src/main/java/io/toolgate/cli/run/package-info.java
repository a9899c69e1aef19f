/** The run command, which wires the gateway together. */
@NullMarked
package io.toolgate.cli.run;

import org.jspecify.annotations.NullMarked;
