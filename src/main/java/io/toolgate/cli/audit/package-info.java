/** Commands that read the audit log. */
@NullMarked
package io.toolgate.cli.audit;

import org.jspecify.annotations.NullMarked;
