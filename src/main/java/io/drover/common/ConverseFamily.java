package io.drover.common;

import static io.drover.common.ConverseFamily.Feature.ALWAYS_REASONS;
import static io.drover.common.ConverseFamily.Feature.CACHE_AFTER_ANY_BLOCK;
import static io.drover.common.ConverseFamily.Feature.CACHE_AFTER_TEXT;
import static io.drover.common.ConverseFamily.Feature.DOCUMENTS_IN_RESULTS;
import static io.drover.common.ConverseFamily.Feature.FORCED_TOOLS;
import static io.drover.common.ConverseFamily.Feature.IMAGES_IN_RESULTS;
import static io.drover.common.ConverseFamily.Feature.LONG_CACHE;
import static io.drover.common.ConverseFamily.Feature.NO_SAMPLING;
import static io.drover.common.ConverseFamily.Feature.OUTPUT_SCHEMA;
import static io.drover.common.ConverseFamily.Feature.RESULTS_ALONE;
import static io.drover.common.ConverseFamily.Feature.RESULT_STATUS;
import static io.drover.common.ConverseFamily.Feature.SERVICE_TIERS;
import static io.drover.common.ConverseFamily.Feature.SHORT_CALL_IDS;
import static io.drover.common.ConverseFamily.Feature.STOP_SEQUENCES;
import static io.drover.common.ConverseFamily.Feature.VIDEO;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A group of models that take the same subset of Bedrock's Converse API. Converse has one form for all models, but
 * refuses a request with any part that the model lacks. A model belongs to the first family that matches its id.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum ConverseFamily {
    /** These are the Claude models from before thinking and prompt caching. */
    CLAUDE_3(
            "anthropic\\.claude-3-(haiku|sonnet|opus|5-sonnet)",
            Fields.NONE,
            FORCED_TOOLS,
            STOP_SEQUENCES,
            RESULT_STATUS,
            IMAGES_IN_RESULTS,
            DOCUMENTS_IN_RESULTS),
    /** These are the Claude models from before output schemas and the one-hour cache. */
    CLAUDE_4(
            "anthropic\\.claude-(3|(sonnet|opus)-4-(1-)?2025)",
            Fields.CLAUDE,
            FORCED_TOOLS,
            STOP_SEQUENCES,
            RESULT_STATUS,
            IMAGES_IN_RESULTS,
            DOCUMENTS_IN_RESULTS,
            CACHE_AFTER_TEXT,
            CACHE_AFTER_ANY_BLOCK),
    CLAUDE(
            "anthropic\\.",
            Fields.CLAUDE,
            FORCED_TOOLS,
            STOP_SEQUENCES,
            RESULT_STATUS,
            IMAGES_IN_RESULTS,
            DOCUMENTS_IN_RESULTS,
            CACHE_AFTER_TEXT,
            CACHE_AFTER_ANY_BLOCK,
            LONG_CACHE,
            OUTPUT_SCHEMA),
    NOVA_1(
            "amazon\\.nova-(micro|lite|pro|premier)",
            Fields.NOVA_1,
            FORCED_TOOLS,
            STOP_SEQUENCES,
            RESULT_STATUS,
            IMAGES_IN_RESULTS,
            CACHE_AFTER_TEXT,
            VIDEO),
    NOVA(
            "amazon\\.nova",
            Fields.NOVA,
            FORCED_TOOLS,
            STOP_SEQUENCES,
            RESULT_STATUS,
            IMAGES_IN_RESULTS,
            CACHE_AFTER_TEXT,
            VIDEO,
            SERVICE_TIERS),
    GPT_OSS("openai\\.gpt-oss", Fields.FLAT_EFFORT, ALWAYS_REASONS, SERVICE_TIERS),
    GPT("openai\\.", Fields.NESTED_EFFORT, FORCED_TOOLS, NO_SAMPLING),
    GROK("xai\\.", Fields.NESTED_EFFORT, FORCED_TOOLS, NO_SAMPLING, ALWAYS_REASONS),
    KIMI("moonshot(ai)?\\.", Fields.FLAT_EFFORT, FORCED_TOOLS, OUTPUT_SCHEMA, SERVICE_TIERS),
    GLM("zai\\.", Fields.FLAT_EFFORT, FORCED_TOOLS, OUTPUT_SCHEMA, SERVICE_TIERS),
    QWEN("qwen\\.", Fields.QWEN, OUTPUT_SCHEMA, SERVICE_TIERS),
    DEEPSEEK("deepseek\\.v3", Fields.FLAT_EFFORT, SERVICE_TIERS),
    LLAMA("meta\\.", Fields.NONE, STOP_SEQUENCES, IMAGES_IN_RESULTS, DOCUMENTS_IN_RESULTS, RESULTS_ALONE),
    MISTRAL_3(
            "mistral\\.(devstral|magistral|ministral|mistral-large-3|voxtral)",
            Fields.NONE,
            SHORT_CALL_IDS,
            RESULTS_ALONE,
            SERVICE_TIERS),
    MISTRAL("mistral\\.", Fields.NONE, STOP_SEQUENCES, DOCUMENTS_IN_RESULTS, SHORT_CALL_IDS, RESULTS_ALONE),
    /** These models take nothing but turns, tools, a cap and sampling. */
    BASIC("(google|minimax|nvidia|writer)\\.", Fields.NONE, RESULTS_ALONE),
    /** Any other model, and one whose ARN hides it, is sent Converse's own settings and no vendor's. */
    OTHER("", Fields.NONE, FORCED_TOOLS, STOP_SEQUENCES, VIDEO);

    /** The form of the vendor's own settings, which are reasoning and top-k, in {@code additionalModelRequestFields}. */
    public enum Fields {
        NONE,
        CLAUDE,
        /** Nova's top-k, without reasoning. */
        NOVA_1,
        NOVA,
        /** The member {@code reasoning_effort}. */
        FLAT_EFFORT,
        /** The member {@code reasoning.effort}. */
        NESTED_EFFORT,
        /** The member {@code reasoning_config}. */
        QWEN
    }

    public enum Feature {
        FORCED_TOOLS,
        STOP_SEQUENCES,
        /** Output schemas and strict tools are enforced. */
        OUTPUT_SCHEMA,
        VIDEO,
        /** A tool result can be marked as an error. */
        RESULT_STATUS,
        IMAGES_IN_RESULTS,
        DOCUMENTS_IN_RESULTS,
        CACHE_AFTER_TEXT,
        /** A cache point may also follow the tools, a tool result or an image. */
        CACHE_AFTER_ANY_BLOCK,
        LONG_CACHE,
        ALWAYS_REASONS,
        NO_SAMPLING,
        /** It has the flex and priority tiers. */
        SERVICE_TIERS,
        /** A message with tool results may hold nothing else. */
        RESULTS_ALONE,
        /** The id of a tool call must be nine letters or digits. */
        SHORT_CALL_IDS
    }

    private final Pattern id;
    private final Fields fields;
    private final Set<Feature> features;

    ConverseFamily(String id, Fields fields, Feature... features) {
        this.id = Pattern.compile("\\b" + id);
        this.fields = fields;
        this.features = Set.of(features);
    }

    /** @param modelId a model's id, an inference profile or an ARN */
    public static ConverseFamily of(String modelId) {
        return Stream.of(values())
                .filter(family -> family.id.matcher(modelId).find())
                .findFirst()
                .orElse(OTHER);
    }

    public Fields fields() {
        return fields;
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }
}
