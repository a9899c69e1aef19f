/** Commands and options for the configuration. */
@NullMarked
package io.toolgate.cli.config;

import org.jspecify.annotations.NullMarked;
