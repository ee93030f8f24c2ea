package io.drover.dialect.gemini;

import io.drover.conversation.Conversation;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a conversation as a Gemini request for one target. */
final class GeminiRequestWriter {
    /** The largest thinking budget that all models with budgets accept. */
    private static final int MAX_BUDGET_TOKENS = 24_576;

    private static final int MAX_STOP_SEQUENCES = 5;

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper toolNames;
    private final Map<String, String> toolNamesByCallId = new HashMap<>();
    private final ObjectNode request = Json.object();

    GeminiRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.toolNames = new ToolNameMapper(conversation.tools());
    }

    static void writeThinkingConfig(ObjectNode config, @Nullable ReasoningOptions reasoning, TargetProfile profile) {
        if (reasoning == null) {
            return;
        }
        ObjectNode thinking = Json.object();
        if (reasoning.visible()) {
            thinking.put("includeThoughts", true);
        }
        if (reasoning.effort() != null
                && (!reasoning.isEnabled() || profile.capabilities().usesThinkingBudget(reasoning))) {
            thinking.put("thinkingBudget", Math.min(reasoning.budgetOrDefault(), MAX_BUDGET_TOKENS));
        } else if (reasoning.effort() != null) {
            thinking.put("thinkingLevel", reasoning.effort().name());
        }
        JsonTrees.setUnlessEmpty(config, "thinkingConfig", thinking);
    }

    ObjectNode write() {
        if (conversation.hasSystemPrompt()) {
            request.putObject("systemInstruction")
                    .putArray("parts")
                    .addAll(conversation.turns().get(0).parts().stream()
                            .map(GeminiRequestWriter::textOrMediaJson)
                            .toList());
        }
        for (Turn turn : conversation.turnsAfterSystemPrompt()) {
            if (turn.role() == Turn.Role.ASSISTANT) {
                writeModelTurn(turn);
            } else {
                writeUserTurn(turn);
            }
        }
        ReasoningOptions reasoning = profile.adaptReasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = profile.willReason(reasoning);
        writeTools(thinks);
        ObjectNode config = Json.object();
        profile.writeParameters(conversation, thinks, (parameter, value) -> switch (parameter) {
            case STOP ->
                TargetProfile.writeStopSequences(config, "stopSequences", value, MAX_STOP_SEQUENCES, stop -> true);
            // Gemini's seed has 32 bits.
            case SEED ->
                value.isInt() && TargetProfile.writeParameter(config, GeminiCodec.TUNING_PARAMETERS, parameter, value);
            default -> TargetProfile.writeParameter(config, GeminiCodec.TUNING_PARAMETERS, parameter, value);
        });
        writeThinkingConfig(config, reasoning, profile);
        OutputFormat format = conversation.format();
        if (format != null) {
            config.put("responseMimeType", "application/json");
            if (format.schema() != null && profile.capabilities().outputSchema()) {
                config.set("responseJsonSchema", format.schema());
            }
        }
        JsonTrees.setUnlessEmpty(request, "generationConfig", config);
        return request;
    }

    /**
     * Tool results get their own turn. Their media follows with the user's text, because not every model accepts media
     * inside a result.
     */
    private void writeUserTurn(Turn turn) {
        List<ObjectNode> results = new ArrayList<>();
        List<ObjectNode> rest = new ArrayList<>();
        for (Part part : turn.parts()) {
            if (part instanceof Part.ToolResult result) {
                ObjectNode response =
                        Json.object().put("id", result.callId()).put("name", toolNamesByCallId.get(result.callId()));
                response.putObject("response").put(result.error() ? "error" : "output", Part.textOf(result.content()));
                results.add(Json.object().set("functionResponse", response));
                Part.ofType(result.content(), Part.Media.class).forEach(media -> rest.add(textOrMediaJson(media)));
            } else {
                rest.add(textOrMediaJson(part));
            }
        }
        addContent("user", results);
        addContent("user", rest);
    }

    /**
     * The state of a reasoning part is the signature of the tool call after it. The first call of a step must have a
     * signature.
     */
    private void writeModelTurn(Turn turn) {
        List<ObjectNode> parts = new ArrayList<>();
        String signature = GeminiCodec.PLACEHOLDER_SIGNATURE;
        for (Part part : turn.parts()) {
            if (part instanceof Part.Reasoning reasoningPart) {
                signature = reasoningPart.state();
            } else if (part instanceof Part.ToolCall call) {
                toolNamesByCallId.put(call.id(), toolNames.providerName(call.name()));
                ObjectNode written = Json.object()
                        .set(
                                "functionCall",
                                Json.object()
                                        .put("id", call.id())
                                        .put("name", toolNames.providerName(call.name()))
                                        .set("args", JsonTrees.parseArguments(call.arguments())));
                JsonTrees.putUnlessEmpty(written, GeminiCodec.SIGNATURE_FIELD, signature);
                signature = "";
                parts.add(written);
            } else {
                parts.add(textOrMediaJson(part));
            }
        }
        // Gemini takes a turn with calls only after a turn of the user's.
        if (!request.has("contents") && !toolNamesByCallId.isEmpty()) {
            addContent("user", List.of(Json.object().put("text", "Begin.")));
        }
        addContent("model", parts);
    }

    private static ObjectNode textOrMediaJson(Part part) {
        if (!(part instanceof Part.Media media)) {
            return Json.object().put("text", ((Part.Text) part).text());
        }
        ObjectNode typed = Json.object().put("mimeType", media.mediaType());
        return media.url().isEmpty()
                ? Json.object().set("inlineData", typed.put("data", media.base64()))
                : Json.object().set("fileData", typed.put("fileUri", media.url()));
    }

    private void addContent(String role, List<ObjectNode> parts) {
        if (!parts.isEmpty()) {
            request.withArrayProperty("contents")
                    .addObject()
                    .put("role", role)
                    .putArray("parts")
                    .addAll(parts);
        }
    }

    private void writeTools(boolean thinks) {
        if (conversation.tools().isEmpty()) {
            return;
        }
        ArrayNode declarations = request.putArray("tools").addObject().putArray("functionDeclarations");
        for (Tool tool : conversation.tools()) {
            ObjectNode declaration = declarations.addObject().put("name", toolNames.providerName(tool.name()));
            JsonTrees.putUnlessEmpty(declaration, "description", tool.description());
            if (tool.strict()) {
                profile.dropped().add("tools.strict");
            }
            // Unlike "parameters", this field accepts all of JSON Schema.
            declaration.set("parametersJsonSchema", tool.schema());
        }
        Tool.Choice choice = profile.adaptToolChoice(conversation, thinks);
        if (choice != null) {
            ObjectNode config = request.putObject("toolConfig").putObject("functionCallingConfig");
            config.put(
                    "mode",
                    choice.mode() == Tool.Mode.REQUIRED ? "ANY" : choice.mode().name());
            if (choice.forcedTool() != null) {
                config.putArray("allowedFunctionNames").add(toolNames.providerName(choice.forcedTool()));
            }
        }
    }
}
