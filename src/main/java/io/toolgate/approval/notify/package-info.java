/** Tells people that a call is waiting for them: webhooks, and a command for the desktop. */
@NullMarked
package io.toolgate.approval.notify;

import org.jspecify.annotations.NullMarked;
