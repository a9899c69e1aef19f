/** Holds a policy against a server's real tools and their input schemas. */
@NullMarked
package io.toolgate.policy.check;

import org.jspecify.annotations.NullMarked;
