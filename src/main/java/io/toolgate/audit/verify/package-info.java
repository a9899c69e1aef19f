/** Checks the audit log's hash chains. */
@NullMarked
package io.toolgate.audit.verify;

import org.jspecify.annotations.NullMarked;
