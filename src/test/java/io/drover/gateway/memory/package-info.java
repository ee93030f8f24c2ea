/** Tests of stored conversations, through real sockets. */
@NullMarked
package io.drover.gateway.memory;

import org.jspecify.annotations.NullMarked;
