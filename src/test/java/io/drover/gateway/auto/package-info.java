/** Tests of {@code model: auto} and {@code /v1/route}, through real sockets. */
@NullMarked
package io.drover.gateway.auto;

import org.jspecify.annotations.NullMarked;
