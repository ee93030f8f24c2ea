package io.drover.dialect.converse;

import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.ClaudeThinkingReader;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's tuning parameters and reasoning. A caller writes some of them in the form of the vendor that it
 * expects, so the forms of all vendors are read.
 */
final class ConverseSettingsReader {
    static final String VENDOR_FIELDS = "additionalModelRequestFields";

    private static final Map<String, TuningParameter> COMMON_PARAMETERS = Map.of(
            "maxTokens", TuningParameter.MAX_OUTPUT,
            "temperature", TuningParameter.TEMPERATURE,
            "topP", TuningParameter.TOP_P,
            "stopSequences", TuningParameter.STOP);

    private ConverseSettingsReader() {}

    static void read(RequestFieldReader request, ConversationBuilder builder) {
        RequestFieldReader vendor = request.object(VENDOR_FIELDS);
        builder.readParameters(request.object("inferenceConfig"), COMMON_PARAMETERS);
        builder.readParameters(vendor, Map.of("top_k", TuningParameter.TOP_K));
        builder.readParameters(vendor.object("inferenceConfig"), Map.of("topK", TuningParameter.TOP_K));
        request.object("serviceTier").ignoreIfDefault("type", "default");
        if (Json.text(request.peek("serviceTier"), "type").matches("flex|priority")) {
            builder.readParameters(request.object("serviceTier"), Map.of("type", TuningParameter.SERVICE_TIER));
        }
        builder.setReasoning(readReasoning(request.object("outputConfig"), vendor));
    }

    private static @Nullable ReasoningOptions readReasoning(
            RequestFieldReader outputConfig, RequestFieldReader vendor) {
        RequestFieldReader nova = vendor.object("reasoningConfig");
        // This member is a level for Qwen, and another name of "thinking" for Claude.
        boolean isQwen = vendor.isText("reasoning_config");
        ReasoningOptions level = Stream.of(
                        readLevel(outputConfig, "effort"),
                        readLevel(vendor.object("output_config"), "effort"),
                        readLevel(vendor, "reasoning_effort"),
                        readLevel(vendor.object("reasoning"), "effort"),
                        readLevel(nova, "maxReasoningEffort"),
                        isQwen ? readLevel(vendor, "reasoning_config") : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        ReasoningEffort effort = level == null ? null : level.effort();
        for (String name : List.of("thinking", "reasoningConfig", "reasoning_config")) {
            if (vendor.peek(name).has("type")) {
                return ClaudeThinkingReader.read(vendor.object(name), effort, vendor.pathOf(name));
            }
        }
        return level;
    }

    private static @Nullable ReasoningOptions readLevel(RequestFieldReader holder, String name) {
        ReasoningEffort effort = holder.effort(name);
        return effort == null ? null : new ReasoningOptions(effort, null, true, holder.pathOf(name));
    }
}
