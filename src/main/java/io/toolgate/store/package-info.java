/** The state that outlives a call, kept in the data folder or in Redis. */
@NullMarked
package io.toolgate.store;

import org.jspecify.annotations.NullMarked;
