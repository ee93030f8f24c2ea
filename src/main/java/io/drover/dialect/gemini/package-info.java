/** Google's generateContent, and its embeddings. */
@NullMarked
package io.drover.dialect.gemini;

import org.jspecify.annotations.NullMarked;
