/** Serves the console's files from the class path. */
@NullMarked
package io.toolgate.admin.console;

import org.jspecify.annotations.NullMarked;
