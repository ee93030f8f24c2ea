/** Caches of replies for identical calls, and of reasoning state for later turns. */
@NullMarked
package io.drover.cache;

import org.jspecify.annotations.NullMarked;
