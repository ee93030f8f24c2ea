/** OpenAI's Chat Completions dialect, and the JSON that it shares with Responses. */
@NullMarked
package io.drover.dialect.chat;

import org.jspecify.annotations.NullMarked;
