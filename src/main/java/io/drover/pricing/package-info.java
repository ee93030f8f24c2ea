/** The prices of models, and the conditions under which each rate applies. */
@NullMarked
package io.drover.pricing;

import org.jspecify.annotations.NullMarked;
