/** State that replicas share through Redis or Valkey: one atomic script for each operation. */
@NullMarked
package io.toolgate.store.redis;

import org.jspecify.annotations.NullMarked;
