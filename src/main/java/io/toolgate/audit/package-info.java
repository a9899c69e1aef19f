/** The audit log: its events, the writer that chains them, and the reader that searches them. */
@NullMarked
package io.toolgate.audit;

import org.jspecify.annotations.NullMarked;
