/** The limits on what requests and replies hold in memory. */
@NullMarked
package io.drover.gateway.heap;

import org.jspecify.annotations.NullMarked;
