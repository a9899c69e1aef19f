/** Small helpers for text that people write and read. */
@NullMarked
package io.toolgate.text;

import org.jspecify.annotations.NullMarked;
