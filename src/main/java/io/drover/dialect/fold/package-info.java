/** Folds the events of a stream into a whole reply of the same dialect. */
@NullMarked
package io.drover.dialect.fold;

import org.jspecify.annotations.NullMarked;
