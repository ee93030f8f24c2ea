/** The routes, and the filters that every call passes through. {@link io.drover.gateway.Pipeline} lists them. */
@NullMarked
package io.drover.gateway;

import org.jspecify.annotations.NullMarked;
