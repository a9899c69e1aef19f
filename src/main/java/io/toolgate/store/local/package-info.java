/** The default store: memory for short rate windows, SQLite for what must survive a restart. */
@NullMarked
package io.toolgate.store.local;

import org.jspecify.annotations.NullMarked;
