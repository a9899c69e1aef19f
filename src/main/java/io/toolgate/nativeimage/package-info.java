/** What libraries need changed to work in the native binary. */
@NullMarked
package io.toolgate.nativeimage;

import org.jspecify.annotations.NullMarked;
