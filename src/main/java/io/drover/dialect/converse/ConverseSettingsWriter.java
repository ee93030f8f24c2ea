package io.drover.dialect.converse;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.ConverseFamily;
import io.drover.common.ConverseFamily.Feature;
import io.drover.common.ConverseFamily.Fields;
import io.drover.conversation.Conversation;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.ClaudeThinkingWriter;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Writes a request's reasoning and tuning parameters. Those that Converse has for all models go in
 * {@code inferenceConfig}, and the rest in {@code additionalModelRequestFields}, in the form of the model's vendor.
 */
final class ConverseSettingsWriter {
    private static final Set<ReasoningEffort> USUAL_EFFORTS =
            Set.of(ReasoningEffort.LOW, ReasoningEffort.MEDIUM, ReasoningEffort.HIGH);

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ConverseFamily family;
    private final boolean budgetForbidden;
    private final ObjectNode config = Json.object();
    private final ObjectNode vendorFields = Json.object();
    private final ObjectNode tier = Json.object();

    /** @param budgetForbidden see {@link ClaudeThinkingWriter} */
    ConverseSettingsWriter(
            Conversation conversation, TargetProfile profile, ConverseFamily family, boolean budgetForbidden) {
        this.budgetForbidden = budgetForbidden;
        this.conversation = conversation;
        this.profile = profile;
        this.family = family;
    }

    /** Writes the settings, and returns whether the model will reason. */
    boolean write(ObjectNode request) {
        boolean thinks = switch (family.fields()) {
            case NONE, NOVA_1 -> dropReasoning();
            case CLAUDE -> writeClaudeThinking();
            case NOVA, FLAT_EFFORT, NESTED_EFFORT, QWEN -> writeEffort();
        };
        profile.writeParameters(conversation, thinks, this::writeParameter);
        JsonTrees.setUnlessEmpty(request, "inferenceConfig", config);
        JsonTrees.setUnlessEmpty(request, ConverseSettingsReader.VENDOR_FIELDS, vendorFields);
        JsonTrees.setUnlessEmpty(request, "serviceTier", tier);
        return thinks;
    }

    private boolean dropReasoning() {
        ReasoningOptions requested = conversation.reasoning();
        if (requested != null && requested.isEnabled()) {
            profile.dropped().add(requested.field());
        }
        return false;
    }

    /** No cap is added unless a budget needs one, because Bedrock takes the whole cap from the quota in advance. */
    private boolean writeClaudeThinking() {
        long cap = ClaudeThinkingWriter.outputCapOf(conversation, profile);
        boolean thinks = new ClaudeThinkingWriter(profile, cap, budgetForbidden)
                .write(vendorFields, conversation.reasoning(), conversation.forcesTool());
        if (vendorFields.path("thinking").has("budget_tokens")) {
            config.put("maxTokens", cap);
        }
        return thinks;
    }

    private boolean writeEffort() {
        ReasoningOptions reasoning = profile.adaptReasoning(conversation.reasoning(), conversation.forcesTool());
        if (reasoning == null) {
            return profile.willReason(null);
        }
        boolean thinks = reasoning.isEnabled() || family.has(Feature.ALWAYS_REASONS);
        ReasoningEffort effort = thinks ? nearestEffort(reasoning) : ReasoningEffort.NONE;
        // The other forms have no level "none". Their models do not reason unless they are asked to.
        if (family.fields() == Fields.NESTED_EFFORT) {
            vendorFields.putObject("reasoning").put("effort", effort.label());
        } else if (thinks && family.fields() == Fields.NOVA) {
            vendorFields.putObject("reasoningConfig").put("type", "enabled").put("maxReasoningEffort", effort.label());
        } else if (thinks) {
            vendorFields.put(family.fields() == Fields.QWEN ? "reasoning_config" : "reasoning_effort", effort.label());
        }
        return thinks;
    }

    private ReasoningEffort nearestEffort(ReasoningOptions reasoning) {
        ReasoningEffort wanted = requireNonNullElse(reasoning.effort(), ReasoningEffort.MEDIUM);
        Set<ReasoningEffort> offered = USUAL_EFFORTS;
        if (family.fields() == Fields.NESTED_EFFORT && reasoning.isEnabled()) {
            offered = profile.capabilities().efforts();
        } else if (family.fields() == Fields.NOVA
                && conversation.tuningParameters().containsKey(TuningParameter.MAX_OUTPUT)) {
            // Nova refuses a cap beside its highest level, and the caller's cap must hold.
            offered = Set.of(ReasoningEffort.LOW, ReasoningEffort.MEDIUM);
        }
        return wanted.nearestOf(offered).orElse(wanted);
    }

    private boolean writeParameter(TuningParameter parameter, JsonNode value) {
        if (parameter.isSampling() && family.has(Feature.NO_SAMPLING)) {
            return false;
        }
        return switch (parameter) {
            case MAX_OUTPUT -> set(config, "maxTokens", value);
            case TEMPERATURE ->
                set(config, "temperature", JsonTrees.numberOrNaN(value) > 1 ? IntNode.valueOf(1) : value);
            // Claude accepts either a temperature or top-p, but not both.
            case TOP_P ->
                !(family.fields() == Fields.CLAUDE && config.has("temperature")) && set(config, "topP", value);
            case TOP_K ->
                switch (family.fields()) {
                    case CLAUDE -> set(vendorFields, "top_k", value);
                    case NOVA, NOVA_1 -> set(vendorFields.putObject("inferenceConfig"), "topK", value);
                    default -> false;
                };
            case STOP ->
                family.has(Feature.STOP_SEQUENCES)
                        && TargetProfile.writeStopSequences(
                                config, "stopSequences", value, Integer.MAX_VALUE, stop -> !stop.isBlank());
            case SERVICE_TIER -> writeTier(value.stringValue().toLowerCase(Locale.ROOT));
            // ConverseCachePoints places these, or reports them.
            case TOOLS_CACHE_MARK, HISTORY_CACHE_MARK -> true;
            default -> false;
        };
    }

    /** A request that names no tier gets the standard one. Reserved capacity is the operator's to hand out. */
    private boolean writeTier(String name) {
        return switch (name) {
            case "auto", "default", "standard" -> true;
            case "flex", "priority" -> family.has(Feature.SERVICE_TIERS) && set(tier, "type", StringNode.valueOf(name));
            default -> false;
        };
    }

    private static boolean set(ObjectNode into, String name, JsonNode value) {
        into.set(name, value);
        return true;
    }
}
