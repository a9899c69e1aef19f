/** What a listener gives the pipeline: every transport is presented as Streamable HTTP. */
@NullMarked
package io.toolgate.gateway.agent;

import org.jspecify.annotations.NullMarked;
