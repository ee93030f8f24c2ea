/** Keeps the responses and conversations of the Responses dialect, in memory, in Redis or in the database. */
@NullMarked
package io.drover.responses;

import org.jspecify.annotations.NullMarked;
