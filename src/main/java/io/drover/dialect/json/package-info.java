/** Reads and writes JSON without changing its numbers, and without a tree where none is needed. */
@NullMarked
package io.drover.dialect.json;

import org.jspecify.annotations.NullMarked;
