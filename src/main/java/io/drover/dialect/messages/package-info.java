/** Anthropic's Messages. */
@NullMarked
package io.drover.dialect.messages;

import org.jspecify.annotations.NullMarked;
