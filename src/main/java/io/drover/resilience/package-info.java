/** Breakers, provider quotas, canaries, and the decision what to try next. */
@NullMarked
package io.drover.resilience;

import org.jspecify.annotations.NullMarked;
