/** OpenAI's Chat Completions dialect, which includes its embeddings. */
@NullMarked
package io.drover.dialect.chat;

import org.jspecify.annotations.NullMarked;
