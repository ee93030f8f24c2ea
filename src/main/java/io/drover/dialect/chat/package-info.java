/** OpenAI's Chat Completions, and its embeddings. */
@NullMarked
package io.drover.dialect.chat;

import org.jspecify.annotations.NullMarked;
