/** The demo command. */
@NullMarked
package io.toolgate.cli.demo;

import org.jspecify.annotations.NullMarked;
