/** Tests of the reply cache, through real sockets. */
@NullMarked
package io.drover.gateway.cache;

import org.jspecify.annotations.NullMarked;
