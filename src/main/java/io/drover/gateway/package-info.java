/** The Spring Cloud Gateway routes that carry a call from its caller to a provider and back. */
@NullMarked
package io.drover.gateway;

import org.jspecify.annotations.NullMarked;
