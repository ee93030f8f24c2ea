/** The reply cache, over sockets. */
@NullMarked
package io.drover.gateway.cache;

import org.jspecify.annotations.NullMarked;
