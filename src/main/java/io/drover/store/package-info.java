/** The database, and the threads that may wait for it. */
@NullMarked
package io.drover.store;

import org.jspecify.annotations.NullMarked;
