/** Runs the attempts of a call: retries, fallbacks, hedges, and the waits between them. */
@NullMarked
package io.drover.gateway.failover;

import org.jspecify.annotations.NullMarked;
