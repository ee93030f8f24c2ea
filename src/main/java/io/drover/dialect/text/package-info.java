/** Finds and replaces the texts in the requests of every dialect, and leaves all their other bytes as they are. */
@NullMarked
package io.drover.dialect.text;

import org.jspecify.annotations.NullMarked;
