/** Reads YAML and JSON files as people save them, keeping positions for precise messages. */
@NullMarked
package io.toolgate.document;

import org.jspecify.annotations.NullMarked;
