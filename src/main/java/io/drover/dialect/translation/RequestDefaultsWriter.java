package io.drover.dialect.translation;

import io.drover.common.ChatHabit;
import io.drover.common.Dialect;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.RequestDefaults;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.LazyJsonObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Fills in a model's defaults where a request, in the caller's dialect, has no such setting. */
public final class RequestDefaultsWriter {

    /**
     * The places at which a dialect has the settings, each written as names joined by dots.
     *
     * @param caps the places of the output cap
     * @param efforts the places that say how much to reason. A default goes to the first.
     * @param reasoningSwitches the places at which a caller can turn reasoning off
     */
    private record Paths(
            List<String> caps, String temperature, String topP, List<String> efforts, List<String> reasoningSwitches) {}

    private static final Paths CHAT = new Paths(
            List.of("max_tokens", "max_completion_tokens"),
            "temperature",
            "top_p",
            List.of("reasoning_effort", "reasoning.effort", "reasoning.max_tokens", "thinking.budget_tokens"),
            List.of("thinking.type", "reasoning.enabled", "enable_thinking"));
    private static final Paths RESPONSES =
            new Paths(List.of("max_output_tokens"), "temperature", "top_p", List.of("reasoning.effort"), List.of());
    private static final Paths MESSAGES = new Paths(
            List.of("max_tokens"),
            "temperature",
            "top_p",
            List.of("output_config.effort", "thinking.budget_tokens"),
            List.of("thinking.type"));
    private static final Paths GEMINI = new Paths(
            List.of("generationConfig.maxOutputTokens"),
            "generationConfig.temperature",
            "generationConfig.topP",
            List.of("generationConfig.thinkingConfig.thinkingLevel", "generationConfig.thinkingConfig.thinkingBudget"),
            List.of());

    /** An effort is written in one vendor's form, and adapting the request to the model gives it the right one. */
    private static final Paths CONVERSE = new Paths(
            List.of("inferenceConfig.maxTokens"),
            "inferenceConfig.temperature",
            "inferenceConfig.topP",
            List.of(
                    "additionalModelRequestFields.reasoning_effort",
                    "additionalModelRequestFields.reasoning.effort",
                    "additionalModelRequestFields.reasoning_config",
                    "additionalModelRequestFields.reasoningConfig.maxReasoningEffort",
                    "additionalModelRequestFields.output_config.effort",
                    "additionalModelRequestFields.thinking.budget_tokens",
                    "outputConfig.effort"),
            List.of("additionalModelRequestFields.thinking.type", "additionalModelRequestFields.reasoningConfig.type"));

    private static final Set<String> REASONING_OFF = Set.of("none", "disabled", "false", "0");

    private final LazyJsonObject request;
    private final Dialect dialect;
    private final Dialect targetDialect;
    private final TargetProfile profile;
    private final Paths paths;

    public RequestDefaultsWriter(
            LazyJsonObject request, Dialect dialect, Dialect targetDialect, TargetProfile profile) {
        this.request = request;
        this.dialect = dialect;
        this.targetDialect = targetDialect;
        this.profile = profile;
        this.paths = switch (dialect) {
            case RESPONSES -> RESPONSES;
            case MESSAGES -> MESSAGES;
            case GEMINI -> GEMINI;
            case CONVERSE -> CONVERSE;
            case CHAT -> CHAT;
        };
    }

    /**
     * Writes the defaults that the target can take.
     *
     * @return whether an effort was written. The request must then be adapted to the model, which may take a budget
     *     instead, and may refuse some of the caller's settings while it reasons.
     */
    public boolean write(RequestDefaults defaults) {
        if (defaults.maxOutputTokens() != null && paths.caps().stream().noneMatch(this::has)) {
            boolean toOpenAiChat = dialect == Dialect.CHAT && profile.has(ChatHabit.COMPLETION_CAP);
            set(toOpenAiChat ? "max_completion_tokens" : paths.caps().get(0), IntNode.valueOf((int)
                    profile.clampOutputCap(defaults.maxOutputTokens())));
        }
        ReasoningEffort effort = defaults.reasoningEffort();
        boolean writesEffort = effort != null && writeEffort(effort);
        // Claude takes either a temperature or top_p, and a default must not displace the caller's choice.
        boolean hasSampling = has(paths.temperature())
                || ((targetDialect == Dialect.MESSAGES || targetDialect == Dialect.CONVERSE) && has(paths.topP()));
        if (defaults.temperature() != null
                && !hasSampling
                && profile.supports(TuningParameter.TEMPERATURE, willReason())) {
            set(paths.temperature(), DecimalNode.valueOf(defaults.temperature()));
        }
        return writesEffort;
    }

    private boolean writeEffort(ReasoningEffort effort) {
        boolean off = effort == ReasoningEffort.NONE;
        if (profile.capabilities().thinking() == ModelCapabilities.Thinking.NONE
                || paths.efforts().stream().anyMatch(this::has)
                || paths.reasoningSwitches().stream().anyMatch(off ? this::has : this::isOff)) {
            return false;
        }
        if (dialect == Dialect.MESSAGES && !has("thinking.type")) {
            set("thinking.type", StringNode.valueOf(off ? "disabled" : "adaptive"));
        }
        if (dialect == Dialect.GEMINI && off) {
            set(paths.efforts().get(1), IntNode.valueOf(0));
        } else if (dialect != Dialect.MESSAGES || !off) {
            set(paths.efforts().get(0), StringNode.valueOf(effort.label()));
        }
        return true;
    }

    private boolean willReason() {
        List<String> given = Stream.concat(paths.efforts().stream(), paths.reasoningSwitches().stream())
                .filter(this::has)
                .toList();
        return given.isEmpty() ? profile.willReason(null) : given.stream().noneMatch(this::isOff);
    }

    private boolean isOff(String path) {
        return REASONING_OFF.contains(get(path).asString(""));
    }

    private boolean has(String path) {
        return !get(path).isMissingNode() && !get(path).isNull();
    }

    private JsonNode get(String path) {
        List<String> names = namesOf(path);
        JsonNode node = request.get(names.get(0));
        for (String name : names.subList(1, names.size())) {
            node = node.path(RequestFieldReader.actualName(node, name));
        }
        return node;
    }

    private void set(String path, JsonNode value) {
        List<String> names = namesOf(path);
        if (names.size() == 1) {
            request.set(path, value);
            return;
        }
        ObjectNode holder = request.withObject(names.get(0));
        for (String name : names.subList(1, names.size() - 1)) {
            String spelled = RequestFieldReader.actualName(holder, name);
            holder = holder.path(spelled) instanceof ObjectNode inner ? inner : holder.putObject(spelled);
        }
        holder.set(RequestFieldReader.actualName(holder, names.get(names.size() - 1)), value);
    }

    /** Gemini takes its names in snake case too. */
    private List<String> namesOf(String path) {
        String spelled =
                request.has("generation_config") ? path.replace("generationConfig", "generation_config") : path;
        return List.of(spelled.split("\\.", -1));
    }
}
