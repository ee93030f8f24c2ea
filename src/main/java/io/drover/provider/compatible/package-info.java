/** The adapter for all servers that imitate OpenAI's Chat Completions API. */
@NullMarked
package io.drover.provider.compatible;

import org.jspecify.annotations.NullMarked;
