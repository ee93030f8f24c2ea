/** The adapter for Anthropic. */
@NullMarked
package io.drover.provider.anthropic;

import org.jspecify.annotations.NullMarked;
