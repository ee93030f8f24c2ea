/** The routes that Drover answers by itself. */
@NullMarked
package io.drover.api;

import org.jspecify.annotations.NullMarked;
