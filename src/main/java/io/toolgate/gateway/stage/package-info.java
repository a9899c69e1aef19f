/** The steps that a request passes before it may go upstream. */
@NullMarked
package io.toolgate.gateway.stage;

import org.jspecify.annotations.NullMarked;
