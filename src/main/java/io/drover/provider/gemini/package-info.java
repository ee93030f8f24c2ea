/** The adapter for Google's Gemini API. */
@NullMarked
package io.drover.provider.gemini;

import org.jspecify.annotations.NullMarked;
