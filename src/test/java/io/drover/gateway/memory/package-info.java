/** Stored conversations, over sockets. */
@NullMarked
package io.drover.gateway.memory;

import org.jspecify.annotations.NullMarked;
