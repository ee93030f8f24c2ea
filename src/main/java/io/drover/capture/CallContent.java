package io.drover.capture;

import io.drover.common.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * What one call asked and was answered, as JSON in the caller's dialect.
 *
 * @param reply a whole reply, also for a stream. It is the error if the call failed before it had any content.
 * @param error the error body of a call that failed, and otherwise null
 */
public record CallContent(Dialect dialect, byte[] request, byte[] reply, byte @Nullable [] error) {}
