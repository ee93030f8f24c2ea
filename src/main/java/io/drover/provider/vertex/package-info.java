/** The adapter for Google's Vertex AI. */
@NullMarked
package io.drover.provider.vertex;

import org.jspecify.annotations.NullMarked;
