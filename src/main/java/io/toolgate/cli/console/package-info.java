/** The console command. */
@NullMarked
package io.toolgate.cli.console;

import org.jspecify.annotations.NullMarked;
