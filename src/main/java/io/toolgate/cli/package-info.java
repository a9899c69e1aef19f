/** The command line: parsed before Quarkus starts, so that offline commands stay quiet and fast. */
@NullMarked
package io.toolgate.cli;

import org.jspecify.annotations.NullMarked;
