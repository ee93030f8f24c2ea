package io.drover.dialect.codec;

import io.drover.common.ChatHabit;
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
 * Describes a target to a codec, and decides which settings the target can be sent.
 *
 * @param model the provider's name for the model
 * @param issuer the label that marks reasoning state from this target
 * @param reasoningStateRejected whether the target has already rejected this request's reasoning state once
 */
public record TargetProfile(
        String model,
        String issuer,

        ModelCapabilities capabilities,
        @Nullable Integer maxOutputTokens,
        boolean stream,
        boolean reasoningStateRejected,
        long maxReplyBytes,
        DroppedFields dropped) {

    /**
     * Marks system text that must be sent in a user turn, because the model accepts no system turn in mid-conversation.
     */
    public static String wrapInSystemTags(String systemText) {
        return "<system>\n" + systemText + "\n</system>";
    }

    public boolean has(ChatHabit habit) {
        return capabilities.chatHabits().has(habit);
    }

    public boolean acceptsReasoning(Part.Reasoning reasoningPart) {
        return !reasoningStateRejected
                && reasoningPart.issuer().equals(issuer)
                && !reasoningPart.state().isEmpty();
    }

    /** Returns whether a signature must be removed from a request that is already in the target's dialect. */
    public boolean mustStripSignature(String signature) {
        return reasoningStateRejected || ReasoningEnvelope.isWrapped(signature);
    }

    public long clampOutputCap(long outputCap) {
        return maxOutputTokens == null ? outputCap : Math.min(outputCap, maxOutputTokens);
    }

    /**
     * Returns the reasoning to ask of this model, or null to leave the model at its default.
     *
     * @param forcesTool whether the request forces a tool, which turns reasoning off if the model cannot do both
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

    /**
     * Returns whether a tool can be forced. If it cannot, the field is reported as dropped and the model is left to
     * choose.
     */
    public boolean allowForcedTool(String field, boolean thinking) {
        boolean allowed = capabilities.forcedTools().allows(thinking);
        if (!allowed) {
            dropped.add(field);
        }
        return allowed;
    }

    /** Returns the tool choice to send, or null if the choice is left to the model or there are no tools. */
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

    /**
     * Passes each tuning parameter that the model supports to {@code writer}. A parameter is reported as dropped if it
     * is unsupported or the writer returns false.
     */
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

    /**
     * Sets {@code value} under the alphabetically last name that {@code names} has for {@code parameter}, and returns
     * whether there is such a name.
     */
    public static boolean writeParameter(
            ObjectNode into, Map<String, TuningParameter> names, TuningParameter parameter, JsonNode value) {
        Optional<String> name = names.keySet().stream()
                .filter(each -> names.get(each) == parameter)
                .sorted(Comparator.reverseOrder())
                .findFirst();
        name.ifPresent(found -> into.set(found, value));
        return name.isPresent();
    }

    /** Writes up to {@code maxCount} stop sequences that the provider accepts, and returns whether all were written. */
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

    /**
     * Returns whether {@code schema} describes an array or a scalar while the provider's output formats produce only
     * objects.
     */
    public boolean lacksFormatFor(JsonNode schema) {
        return has(ChatHabit.OBJECT_FORMATS_ONLY)
                && schema.path("type").isString()
                && !Json.text(schema, "type").equals("object");
    }

    /** Returns whether to mark {@code tool} as strict. Strictness that cannot be enforced is reported as dropped. */
    public boolean resolveStrict(Tool tool, Predicate<ObjectNode> enforceable) {
        boolean strict = tool.strict() && enforceable.test(tool.schema());
        if (tool.strict() && !strict) {
            dropped.add("tools.strict");
        }
        return strict;
    }

    /**
     * Clamps the output cap of a request that stays in its dialect, and removes the parameters that the model rejects.
     */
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

    /** @throws CallFailure if the request ends in an assistant turn and the model cannot continue one */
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
