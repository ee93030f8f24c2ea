package io.drover.gateway.reply;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The reply to a call that Drover made itself.
 *
 * @param costUsd null if the price is unknown
 */
public record InternalCallResult(
        String callId, int status, byte[] body, @Nullable BigDecimal costUsd, long latencyMs) {}
