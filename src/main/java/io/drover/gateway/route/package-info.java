/** The ordered list of filters, and the Gateway routes that run it. */
@NullMarked
package io.drover.gateway.route;

import org.jspecify.annotations.NullMarked;
