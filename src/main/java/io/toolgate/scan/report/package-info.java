/** A server's record as text, as a web page and as a policy. */
@NullMarked
package io.toolgate.scan.report;

import org.jspecify.annotations.NullMarked;
