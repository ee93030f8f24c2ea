/** Anthropic's Messages dialect. */
@NullMarked
package io.drover.dialect.messages;

import org.jspecify.annotations.NullMarked;
