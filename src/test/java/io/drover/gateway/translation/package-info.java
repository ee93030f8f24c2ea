/** Calls that cross from one dialect to another, or to a model that the caller did not name, over real sockets. */
@NullMarked
package io.drover.gateway.translation;

import org.jspecify.annotations.NullMarked;
