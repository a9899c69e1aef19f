/** The pipeline that every transport feeds, and its life from start to drain. */
@NullMarked
package io.toolgate.gateway;

import org.jspecify.annotations.NullMarked;
