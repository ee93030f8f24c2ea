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
import io.drover.dialect.Json;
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
 * @param withoutState it has refused this request's reasoning state once already
 */
public record TargetProfile(
        String model,
        String issuer,
        ChatVariant flavor,
        ModelCapabilities accepts,
        @Nullable Integer maxOutputTokens,
        boolean stream,
        boolean withoutState,
        long maxReplyBytes,
        DroppedFields dropped) {

    /** A system turn, for a model that takes none in mid-conversation. */
    public static String asAside(String systemText) {
        return "<system>\n" + systemText + "\n</system>";
    }

    boolean takesBack(Part.Reasoning thought) {
        return !withoutState
                && thought.issuer().equals(issuer)
                && !thought.state().isEmpty();
    }

    /** Whether a signature in a request of the target's own dialect must go. */
    public boolean isForeign(String slot) {
        return withoutState || ReasoningEnvelope.isWrapped(slot);
    }

    public long clamp(long outputCap) {
        return maxOutputTokens == null ? outputCap : Math.min(outputCap, maxOutputTokens);
    }

    /**
     * What to ask of this model; absent to leave it to its default.
     *
     * @param forcesTool reasoning gives way to a forced tool, where the model cannot have both
     */
    public @Nullable ReasoningOptions reasoning(@Nullable ReasoningOptions asked, boolean forcesTool) {
        boolean inTheWay = forcesTool
                && accepts.forcedTools() == ModelCapabilities.Support.WITHOUT_THINKING
                && accepts.efforts().contains(ReasoningEffort.NONE);
        if (accepts.thinking() == ModelCapabilities.Thinking.NONE || (inTheWay && thinks(asked))) {
            if (asked != null && asked.isOn()) {
                dropped.add(asked.field());
            }
            return accepts.thinking() == ModelCapabilities.Thinking.NONE
                    ? null
                    : new ReasoningOptions(ReasoningEffort.NONE, null, false, "");
        }
        if (asked == null || asked.effort() == null || (asked.isOn() && accepts.usesThinkingBudget(asked))) {
            return asked;
        }
        ReasoningEffort nearest = asked.effort().nearestOf(accepts.efforts()).orElse(null);
        return asked.isOn() ? asked.at(nearest) : new ReasoningOptions(nearest, null, false, asked.field());
    }

    public boolean thinks(@Nullable ReasoningOptions reasoning) {
        return accepts.thinking() != ModelCapabilities.Thinking.NONE
                && (reasoning == null ? accepts.thinksByDefault() : reasoning.isOn());
    }

    /** Whether a tool can be forced. If not, that is reported, and the model is left to choose. */
    public boolean mayForce(String field, boolean thinking) {
        boolean may = accepts.forcedTools().allows(thinking);
        if (!may) {
            dropped.add(field);
        }
        return may;
    }

    /** Absent where the choice is the model's own, or there is nothing to choose from. */
    public Tool.@Nullable Choice toolChoice(Conversation conversation, boolean thinking) {
        Tool.Choice choice = conversation.toolChoice();
        boolean holds = choice != null
                && !conversation.tools().isEmpty()
                && (choice.mode() != Tool.Mode.REQUIRED || mayForce(choice.field(), thinking));
        return holds ? choice : null;
    }

    public boolean takes(TuningParameter parameter, boolean thinking) {
        if (parameter == TuningParameter.PRESENCE_PENALTY || parameter == TuningParameter.FREQUENCY_PENALTY) {
            return accepts.penalties() && accepts.sampling().allows(thinking);
        }
        return parameter.isSampling()
                ? accepts.sampling().allows(thinking)
                : parameter != TuningParameter.STOP || accepts.stop();
    }

    /** Hands {@code place} each knob that the model takes, and reports those that it does not or that are not placed. */
    public void placeKnobs(Conversation conversation, boolean thinking, BiPredicate<TuningParameter, JsonNode> place) {
        conversation.knobs().forEach((parameter, setting) -> {
            boolean moot = parameter == TuningParameter.PARALLEL_CALLS
                    && (conversation.tools().isEmpty() || setting.value().booleanValue(true));
            JsonNode value = parameter == TuningParameter.MAX_OUTPUT ? clamped(setting.value()) : setting.value();
            if (!moot && !(takes(parameter, thinking) && place.test(parameter, value))) {
                dropped.add(setting.field());
            }
        });
    }

    /** Sets {@code value} under the first name that {@code names} has for {@code knob}, and says whether it has one. */
    public static boolean place(
            ObjectNode into, Map<String, TuningParameter> names, TuningParameter parameter, JsonNode value) {
        Optional<String> name = names.keySet().stream()
                .filter(each -> names.get(each) == parameter)
                .sorted(Comparator.reverseOrder())
                .findFirst();
        name.ifPresent(found -> into.set(found, value));
        return name.isPresent();
    }

    /** Sets the first {@code most} of the stop strings that the provider takes, and says whether that is all of them. */
    public static boolean placeStops(ObjectNode into, String name, JsonNode stops, int most, Predicate<String> takes) {
        List<String> kept = stops.valueStream()
                .map(JsonNode::stringValue)
                .filter(takes)
                .limit(most)
                .toList();
        JsonTrees.setUnlessEmpty(into, name, JsonTrees.strings(kept));
        return kept.size() == stops.size();
    }

    /** Whether {@code schema} is for a list or a single value, where each of the provider's formats makes an object. */
    public boolean hasNoFormatFor(JsonNode schema) {
        return flavor != ChatVariant.OTHER
                && schema.path("type").isString()
                && !Json.text(schema, "type").equals("object");
    }

    /** Whether to mark {@code tool} as strict. One that asks for it in vain is reported. */
    public boolean isStrict(Tool tool, Predicate<ObjectNode> enforceable) {
        boolean strict = tool.strict() && enforceable.test(tool.schema());
        if (tool.strict() && !strict) {
            dropped.add("tools.strict");
        }
        return strict;
    }

    /** For a request that stays in its dialect: clamps the output cap, and removes what the model refuses. */
    public void refitKnobs(ObjectNode request, Map<String, TuningParameter> names, boolean thinking) {
        new TreeMap<>(names).forEach((camelCase, parameter) -> {
            String name = RequestFieldReader.spelling(request, camelCase);
            if (!takes(parameter, thinking)) {
                drop(request, name);
            } else if (parameter == TuningParameter.MAX_OUTPUT && request.has(name)) {
                request.set(name, clamped(request.get(name)));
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
        if (endsInPrefill && !accepts.prefill()) {
            throw FailureKind.INEXPRESSIBLE.because("it refuses messages that end in an assistant turn (a prefill)");
        }
    }

    private JsonNode clamped(JsonNode cap) {
        return maxOutputTokens != null && JsonTrees.number(cap) > maxOutputTokens
                ? IntNode.valueOf(maxOutputTokens)
                : cap;
    }
}
