/** Access to where state is stored: the data directory, the database and Redis. */
@NullMarked
package io.drover.store;

import org.jspecify.annotations.NullMarked;
