/** Continues the conversations that Drover stores, for calls that name one in {@code x-drover-memory}. */
@NullMarked
package io.drover.gateway.conversation;

import org.jspecify.annotations.NullMarked;
