/** OpenAI's Responses. */
@NullMarked
package io.drover.dialect.responses;

import org.jspecify.annotations.NullMarked;
