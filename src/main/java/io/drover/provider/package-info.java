/** How Drover reaches a provider, with one adapter for each type of provider. */
@NullMarked
package io.drover.provider;

import org.jspecify.annotations.NullMarked;
