/** The adapters for OpenAI's and Anthropic's models on Azure. */
@NullMarked
package io.drover.provider.azure;

import org.jspecify.annotations.NullMarked;
