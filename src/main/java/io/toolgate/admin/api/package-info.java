/** The admin REST API, as described in {@code META-INF/openapi.yaml}. */
@NullMarked
package io.toolgate.admin.api;

import org.jspecify.annotations.NullMarked;
