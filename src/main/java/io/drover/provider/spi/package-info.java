/** The interface that each provider adapter implements, and the values that an adapter is given. */
@NullMarked
package io.drover.provider.spi;

import org.jspecify.annotations.NullMarked;
