/** Google's Gemini dialect: {@code generateContent} and embeddings. */
@NullMarked
package io.drover.dialect.gemini;

import org.jspecify.annotations.NullMarked;
