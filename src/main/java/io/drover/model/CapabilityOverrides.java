package io.drover.model;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.ConverseFamily;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.ReasoningEffort;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An {@code accepts} section of the catalog or the configuration, which overrides some of a model's capabilities. A
 * null value is inherited.
 */
public record CapabilityOverrides(
        ModelCapabilities.@Nullable Thinking thinking,
        @Nullable Set<ReasoningEffort> efforts,
        @Nullable Boolean thinksByDefault,
        ModelCapabilities.@Nullable Support sampling,
        ModelCapabilities.@Nullable Support forcedTools,
        @Nullable Boolean penalties,
        @Nullable Boolean stop,
        @Nullable Boolean prefill,
        @Nullable Boolean systemTurns,
        @Nullable Boolean outputSchema,
        @Nullable Boolean toolsNeedResponses,
        @Nullable ConverseFamily converseFamily) {

    public ModelCapabilities applyTo(ModelCapabilities base) {
        return new ModelCapabilities(
                requireNonNullElse(thinking, base.thinking()),
                requireNonNullElse(efforts, base.efforts()),
                requireNonNullElse(thinksByDefault, base.thinksByDefault()),
                requireNonNullElse(sampling, base.sampling()),
                requireNonNullElse(forcedTools, base.forcedTools()),
                requireNonNullElse(penalties, base.penalties()),
                requireNonNullElse(stop, base.stop()),
                requireNonNullElse(prefill, base.prefill()),
                requireNonNullElse(systemTurns, base.systemTurns()),
                requireNonNullElse(outputSchema, base.outputSchema()),
                requireNonNullElse(toolsNeedResponses, base.toolsNeedResponses()),
                converseFamily != null ? converseFamily : base.converseFamily(),
                base.guessed() && thinking == null && efforts == null,
                base.chatHabits());
    }
}
