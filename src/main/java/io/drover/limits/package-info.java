/** Rates, leases and the queue for them. */
@NullMarked
package io.drover.limits;

import org.jspecify.annotations.NullMarked;
