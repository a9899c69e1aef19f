/** Commands that check, explain and test a policy. */
@NullMarked
package io.toolgate.cli.policy;

import org.jspecify.annotations.NullMarked;
