/** The filters that run once for each attempt at a provider. */
@NullMarked
package io.drover.gateway.filter.attempt;

import org.jspecify.annotations.NullMarked;
