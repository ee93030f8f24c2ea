/** OpenAI's Responses dialect. */
@NullMarked
package io.drover.dialect.responses;

import org.jspecify.annotations.NullMarked;
