/** Commands that scan, pin and catalogue servers. */
@NullMarked
package io.toolgate.cli.risk;

import org.jspecify.annotations.NullMarked;
