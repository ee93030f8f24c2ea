package io.drover.dialect.codec;

import io.drover.common.ChatVariant;
import io.drover.common.FailureKind;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.Conversation;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A target as a codec sees it, and the decisions on what it can be sent.
 *
 * @param model the provider's name for it
 * @param issuer marks the reasoning state that it gives out
 * @param reasoningStateRejected it has refused this request's reasoning state once already
 */
public record TargetProfile(
        String model,
        String issuer,
        ChatVariant chatVariant,
        ModelCapabilities capabilities,
        @Nullable Integer maxOutputTokens,
        boolean stream,
        boolean reasoningStateRejected,
        long maxReplyBytes,
        DroppedFields dropped) {

    /** A system turn, for a model that takes none in mid-conversation. */
    public static String wrapInSystemTags(String systemText) {
        return "<system>\n" + systemText + "\n</system>";
    }

    public boolean acceptsReasoning(Part.Reasoning reasoningPart) {
        return !reasoningStateRejected
                && reasoningPart.issuer().equals(issuer)
                && !reasoningPart.state().isEmpty();
    }

    /** Whether a signature in a request of the target's own dialect must go. */
    public boolean mustStripSignature(String signature) {
        return reasoningStateRejected || ReasoningEnvelope.isWrapped(signature);
    }

    public long clampOutputCap(long outputCap) {
        return maxOutputTokens == null ? outputCap : Math.min(outputCap, maxOutputTokens);
    }

    /**
     * What to ask of this model; absent to leave it to its default.
     *
     * @param forcesTool reasoning gives way to a forced tool, where the model cannot have both
     */
    public @Nullable ReasoningOptions adaptReasoning(@Nullable ReasoningOptions requested, boolean forcesTool) {
        boolean conflictsWithForcedTool = forcesTool
                && capabilities.forcedTools() == ModelCapabilities.Support.WITHOUT_THINKING
                && capabilities.efforts().contains(ReasoningEffort.NONE);
        if (capabilities.thinking() == ModelCapabilities.Thinking.NONE
                || (conflictsWithForcedTool && willReason(requested))) {
            if (requested != null && requested.isEnabled()) {
                dropped.add(requested.field());
            }
            return capabilities.thinking() == ModelCapabilities.Thinking.NONE
                    ? null
                    : new ReasoningOptions(ReasoningEffort.NONE, null, false, "");
        }
        if (requested == null
                || requested.effort() == null
                || (requested.isEnabled() && capabilities.usesThinkingBudget(requested))) {
            return requested;
        }
        ReasoningEffort nearest =
                requested.effort().nearestOf(capabilities.efforts()).orElse(null);
        return requested.isEnabled()
                ? requested.withEffort(nearest)
                : new ReasoningOptions(nearest, null, false, requested.field());
    }

    public boolean willReason(@Nullable ReasoningOptions reasoning) {
        return capabilities.thinking() != ModelCapabilities.Thinking.NONE
                && (reasoning == null ? capabilities.thinksByDefault() : reasoning.isEnabled());
    }

    /** Whether a tool can be forced. If not, that is reported, and the model is left to choose. */
    public boolean allowForcedTool(String field, boolean thinking) {
        boolean allowed = capabilities.forcedTools().allows(thinking);
        if (!allowed) {
            dropped.add(field);
        }
        return allowed;
    }

    /** Absent where the choice is the model's own, or there is nothing to choose from. */
    public Tool.@Nullable Choice adaptToolChoice(Conversation conversation, boolean thinking) {
        Tool.Choice choice = conversation.toolChoice();
        boolean applies = choice != null
                && !conversation.tools().isEmpty()
                && (choice.mode() != Tool.Mode.REQUIRED || allowForcedTool(choice.field(), thinking));
        return applies ? choice : null;
    }

    public boolean supports(TuningParameter parameter, boolean thinking) {
        if (parameter == TuningParameter.PRESENCE_PENALTY || parameter == TuningParameter.FREQUENCY_PENALTY) {
            return capabilities.penalties() && capabilities.sampling().allows(thinking);
        }
        return parameter.isSampling()
                ? capabilities.sampling().allows(thinking)
                : parameter != TuningParameter.STOP || capabilities.stop();
    }

    /** Hands {@code place} each knob that the model takes, and reports those that it does not or that are not placed. */
    public void writeParameters(
            Conversation conversation, boolean thinking, BiPredicate<TuningParameter, JsonNode> writer) {
        conversation.tuningParameters().forEach((parameter, setting) -> {
            boolean hasNoEffect = parameter == TuningParameter.PARALLEL_CALLS
                    && (conversation.tools().isEmpty() || setting.value().booleanValue(true));
            JsonNode value =
                    parameter == TuningParameter.MAX_OUTPUT ? clampOutputCapNode(setting.value()) : setting.value();
            if (!hasNoEffect && !(supports(parameter, thinking) && writer.test(parameter, value))) {
                dropped.add(setting.field());
            }
        });
    }

    /** Sets {@code value} under the first name that {@code names} has for {@code knob}, and says whether it has one. */
    public static boolean writeParameter(
            ObjectNode into, Map<String, TuningParameter> names, TuningParameter parameter, JsonNode value) {
        Optional<String> name = names.keySet().stream()
                .filter(each -> names.get(each) == parameter)
                .sorted(Comparator.reverseOrder())
                .findFirst();
        name.ifPresent(found -> into.set(found, value));
        return name.isPresent();
    }

    /** Sets the first {@code most} of the stop strings that the provider takes, and says whether that is all of them. */
    public static boolean writeStopSequences(
            ObjectNode into, String name, JsonNode stops, int maxCount, Predicate<String> isAccepted) {
        List<String> accepted = stops.valueStream()
                .map(JsonNode::stringValue)
                .filter(isAccepted)
                .limit(maxCount)
                .toList();
        JsonTrees.setUnlessEmpty(into, name, JsonTrees.stringArray(accepted));
        return accepted.size() == stops.size();
    }

    /** Whether {@code schema} is for a list or a single value, where each of the provider's formats makes an object. */
    public boolean lacksFormatFor(JsonNode schema) {
        return chatVariant != ChatVariant.OTHER
                && schema.path("type").isString()
                && !Json.text(schema, "type").equals("object");
    }

    /** Whether to mark {@code tool} as strict. One that asks for it in vain is reported. */
    public boolean resolveStrict(Tool tool, Predicate<ObjectNode> enforceable) {
        boolean strict = tool.strict() && enforceable.test(tool.schema());
        if (tool.strict() && !strict) {
            dropped.add("tools.strict");
        }
        return strict;
    }

    /** For a request that stays in its dialect: clamps the output cap, and removes what the model refuses. */
    public void adaptParameters(ObjectNode request, Map<String, TuningParameter> names, boolean thinking) {
        new TreeMap<>(names).forEach((camelCase, parameter) -> {
            String name = RequestFieldReader.actualName(request, camelCase);
            if (!supports(parameter, thinking)) {
                drop(request, name);
            } else if (parameter == TuningParameter.MAX_OUTPUT && request.has(name)) {
                request.set(name, clampOutputCapNode(request.get(name)));
            }
        });
    }

    public void drop(ObjectNode from, String name) {
        JsonNode removed = from.remove(name);
        if (removed != null && !removed.isNull()) {
            dropped.add(name);
        }
    }

    /** @throws CallFailure if the model will not go on from its own turn */
    public void checkPrefill(boolean endsInPrefill) {
        if (endsInPrefill && !capabilities.prefill()) {
            throw FailureKind.INEXPRESSIBLE.because("it refuses messages that end in an assistant turn (a prefill)");
        }
    }

    private JsonNode clampOutputCapNode(JsonNode cap) {
        return maxOutputTokens != null && JsonTrees.numberOrNaN(cap) > maxOutputTokens
                ? IntNode.valueOf(maxOutputTokens)
                : cap;
    }
}
