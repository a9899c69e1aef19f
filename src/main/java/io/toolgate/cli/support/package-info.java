/** What all commands share. */
@NullMarked
package io.toolgate.cli.support;

import org.jspecify.annotations.NullMarked;
