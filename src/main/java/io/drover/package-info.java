/** Start-up: the main class, and what must happen before or just after the context is built. */
@NullMarked
package io.drover;

import org.jspecify.annotations.NullMarked;
