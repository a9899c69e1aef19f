/** Token buckets: their keys, their arithmetic and the contract that every store keeps. */
@NullMarked
package io.toolgate.limit;

import org.jspecify.annotations.NullMarked;
