/** Reads and writes server-sent events as bytes. */
@NullMarked
package io.drover.dialect.sse;

import org.jspecify.annotations.NullMarked;
