/** The filters that run once for each call. */
@NullMarked
package io.drover.gateway.filter.call;

import org.jspecify.annotations.NullMarked;
