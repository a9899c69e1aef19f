/**
 * JSON that can be read in exactly one way, viewed in place so that it is relayed byte for byte.
 */
@NullMarked
package io.toolgate.json;

import org.jspecify.annotations.NullMarked;
