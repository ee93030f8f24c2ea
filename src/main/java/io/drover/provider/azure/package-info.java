/** The adapter for Azure OpenAI. */
@NullMarked
package io.drover.provider.azure;

import org.jspecify.annotations.NullMarked;
