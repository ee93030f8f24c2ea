package io.drover.dialect.codec;

import io.drover.common.BodyForm;

/**
 * The details of a call that a {@link ReplyEncoder} needs.
 *
 * @param model the model name to put in the reply if the provider gives none
 * @param wantsUsage whether a Chat stream should end with its usage
 */
public record EncoderContext(
        String model,
        String issuer,
        ToolNameResolver toolNames,
        boolean stream,
        boolean wantsUsage,
        boolean wantsReasoning,
        BodyForm requestForm) {}
