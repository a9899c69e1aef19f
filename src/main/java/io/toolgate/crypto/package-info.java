/** Digests, keyed digests, random tokens and sealed values, on the JDK's primitives. */
@NullMarked
package io.toolgate.crypto;

import org.jspecify.annotations.NullMarked;
