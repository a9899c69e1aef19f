/** Turns flags, variables and files into one immutable snapshot, and keeps it up to date. */
@NullMarked
package io.toolgate.config;

import org.jspecify.annotations.NullMarked;
