/** The adapter for Anthropic, and the edits that Claude's requests need at a cloud. */
@NullMarked
package io.drover.provider.anthropic;

import org.jspecify.annotations.NullMarked;
