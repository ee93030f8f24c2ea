package io.drover.dialect.codec;

/**
 * What an encoder needs to know of the call that it answers.
 *
 * @param model its name in the reply, if the provider gives none
 * @param wantsUsage whether a Chat stream is to end with its usage
 */
public record EncoderContext(
        String model,
        String issuer,
        ToolNameMapper toolNames,
        boolean stream,
        boolean wantsUsage,
        boolean wantsReasoning) {}
