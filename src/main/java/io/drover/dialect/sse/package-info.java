/** Server-sent events, on bytes. */
@NullMarked
package io.drover.dialect.sse;

import org.jspecify.annotations.NullMarked;
