/** The audit folder on disk: segments, writer slots, lines and the hash that links them. */
@NullMarked
package io.toolgate.audit.file;

import org.jspecify.annotations.NullMarked;
