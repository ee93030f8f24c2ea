/** What callers see when providers fail, stall or run out of room, over real sockets. */
@NullMarked
package io.drover.gateway.failover;

import org.jspecify.annotations.NullMarked;
