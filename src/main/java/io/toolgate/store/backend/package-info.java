/** What a kind of state store must provide, and what the kinds share. */
@NullMarked
package io.toolgate.store.backend;

import org.jspecify.annotations.NullMarked;
