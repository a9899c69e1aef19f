/** Judges recorded calls again, under another policy. */
@NullMarked
package io.toolgate.audit.replay;

import org.jspecify.annotations.NullMarked;
