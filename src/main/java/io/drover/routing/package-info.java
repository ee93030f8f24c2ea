/** Decides where a call goes, and in what order. */
@NullMarked
package io.drover.routing;

import org.jspecify.annotations.NullMarked;
