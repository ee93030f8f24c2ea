/** Tracks the health and quotas of deployments, and decides what a call tries after a failure. */
@NullMarked
package io.drover.resilience;

import org.jspecify.annotations.NullMarked;
