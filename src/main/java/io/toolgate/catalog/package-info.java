/** A searchable store of server records. */
@NullMarked
package io.toolgate.catalog;

import org.jspecify.annotations.NullMarked;
