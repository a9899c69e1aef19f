/** Commands that work on shared state: approvals and blocks. */
@NullMarked
package io.toolgate.cli.state;

import org.jspecify.annotations.NullMarked;
