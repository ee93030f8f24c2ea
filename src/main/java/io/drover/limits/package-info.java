/** Rate limits, concurrency limits and memory budgets, and the queues in which calls wait for them. */
@NullMarked
package io.drover.limits;

import org.jspecify.annotations.NullMarked;
