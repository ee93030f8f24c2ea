/** Callers' WebSockets, whatever is spoken over them: the upgrade, the limits, whole messages and the drain. */
@NullMarked
package io.drover.gateway.socket;

import org.jspecify.annotations.NullMarked;
