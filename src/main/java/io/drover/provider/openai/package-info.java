/** The adapter for OpenAI, and the paths of OpenAI's API, which other providers share. */
@NullMarked
package io.drover.provider.openai;

import org.jspecify.annotations.NullMarked;
