/** Reads and writes the JSON files that hold tool definitions. */
@NullMarked
package io.toolgate.risk.file;

import org.jspecify.annotations.NullMarked;
