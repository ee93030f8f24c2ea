/** Looks up the protocol of a dialect, and converts requests, replies and errors between dialects. */
@NullMarked
package io.drover.dialect.translation;

import org.jspecify.annotations.NullMarked;
