/** What the gateway hands to agents and must recognise later: sessions, rounds and tasks. */
@NullMarked
package io.toolgate.gateway.session;

import org.jspecify.annotations.NullMarked;
