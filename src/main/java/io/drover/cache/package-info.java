/** Replies that are kept for the next identical call. */
@NullMarked
package io.drover.cache;

import org.jspecify.annotations.NullMarked;
