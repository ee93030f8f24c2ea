/** {@code model: auto} and {@code /v1/route}, over sockets. */
@NullMarked
package io.drover.gateway.auto;

import org.jspecify.annotations.NullMarked;
