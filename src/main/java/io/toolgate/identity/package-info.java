/** Who is calling, and which servers they may use: bearer tokens, OIDC and admin users. */
@NullMarked
package io.toolgate.identity;

import org.jspecify.annotations.NullMarked;
