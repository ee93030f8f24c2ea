/** The vocabulary that every package shares: dialects, operations and failures, with a few small utilities. */
@NullMarked
package io.drover.common;

import org.jspecify.annotations.NullMarked;
