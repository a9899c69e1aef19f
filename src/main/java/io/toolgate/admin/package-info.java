/** Starts Quarkus around a gateway, and serves its health and metrics. */
@NullMarked
package io.toolgate.admin;

import org.jspecify.annotations.NullMarked;
