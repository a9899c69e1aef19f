/** Says what a tool can do, how much harm that is, and which words show it. */
@NullMarked
package io.toolgate.risk;

import org.jspecify.annotations.NullMarked;
