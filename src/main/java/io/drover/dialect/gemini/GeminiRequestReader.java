package io.drover.dialect.gemini;

import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.HostedToolSteps;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a Gemini request into the neutral model. */
final class GeminiRequestReader {
    private static final String FILES_API = "https://generativelanguage.googleapis.com/";

    private final ConversationBuilder builder;

    private PendingToolCalls pendingCalls = new PendingToolCalls(List.of());

    private int callCount;

    GeminiRequestReader(ConversationBuilder builder) {
        this.builder = builder;
    }

    void read(RequestFieldReader request) {
        request.ignore("model");
        request.rejectIfPresent("cachedContent", "continuationToken");
        if (request.isText("systemInstruction")) {
            builder.addTurn(Turn.Role.SYSTEM, List.of(new Part.Text(request.text("systemInstruction"))));
        } else {
            RequestFieldReader system = request.object("systemInstruction");
            system.ignore("role");
            builder.addTurn(Turn.Role.SYSTEM, readParts(system));
        }
        // The SDK's chat stores each chunk of a streamed reply as a separate content, so consecutive model contents are
        // joined.
        List<Part> modelParts = new ArrayList<>();
        for (RequestFieldReader content : request.list("contents")) {
            String role = content.text("role");
            if (!role.matches("|user|model|function|tool")) {
                throw content.inexpressible("role");
            }
            if (role.equals("model")) {
                content.list("parts").forEach(part -> readModelPart(part, modelParts));
            } else {
                endModelTurn(modelParts);
                builder.addTurn(Turn.Role.USER, readParts(content));
            }
        }
        endModelTurn(modelParts);
        request.list("tools").forEach(this::readTool);
        readToolChoice(request.object("toolConfig").object("functionCallingConfig"));
        readGenerationConfig(request.object("generationConfig"));
        builder.readParameters(request, Map.of("serviceTier", TuningParameter.SERVICE_TIER));
    }

    static @Nullable ReasoningOptions readReasoning(RequestFieldReader config) {
        RequestFieldReader thinking = config.object("thinkingConfig");
        boolean visible = thinking.flag("includeThoughts");
        if (!visible && !thinking.has("thinkingBudget") && !thinking.has("thinkingLevel")) {
            return null;
        }
        long budget = thinking.integer("thinkingBudget", -1);
        ReasoningEffort level = thinking.effort("thinkingLevel");
        return new ReasoningOptions(
                level != null || budget < 0 ? level : ReasoningEffort.ofBudget(budget),
                budget > 0 ? budget : null,
                visible,
                config.pathOf("thinkingConfig"));
    }

    private void endModelTurn(List<Part> modelParts) {
        if (!modelParts.isEmpty()) {
            List<Part> joined = new ArrayList<>();
            StringBuilder text = new StringBuilder();
            for (Part part : modelParts) {
                if (part instanceof Part.Text piece) {
                    text.append(piece.text());
                } else {
                    joined.addAll(List.of(new Part.Text(text.toString()), part));
                    text.setLength(0);
                }
            }
            joined.add(new Part.Text(text.toString()));
            builder.addTurn(Turn.Role.ASSISTANT, joined);
            pendingCalls = new PendingToolCalls(Part.ofType(modelParts, Part.ToolCall.class));
            modelParts.clear();
        }
    }

    /**
     * Reasoning travels in the signature of a later part. It is restored to its original place, before the text that
     * precedes that part.
     */
    private void readModelPart(RequestFieldReader part, List<Part> modelParts) {
        List<Part> reasoningParts = ReasoningEnvelope.unwrap(part.text(GeminiCodec.SIGNATURE_FIELD));
        int insertAt = modelParts.size();
        while (!reasoningParts.isEmpty() && insertAt > 0 && modelParts.get(insertAt - 1) instanceof Part.Text) {
            insertAt--;
        }
        modelParts.addAll(insertAt, reasoningParts);
        modelParts.addAll(readPart(part));
    }

    private List<Part> readParts(RequestFieldReader content) {
        return content.list("parts").stream()
                .flatMap(part -> readPart(part).stream())
                .toList();
    }

    private List<Part> readPart(RequestFieldReader part) {
        part.ignore(GeminiCodec.SIGNATURE_FIELD);
        String text = part.text("text");
        if (part.flag("thought")) {
            return List.of();
        }
        if (part.has("functionCall")) {
            RequestFieldReader call = part.object("functionCall");
            callCount++;
            return List.of(new Part.ToolCall(
                    call.text("id").isEmpty() ? "call_" + callCount : call.text("id"),
                    Tool.Name.of(call.requiredText("name")),
                    call.object("args").takeAll().toString()));
        }
        if (part.has("functionResponse")) {
            return List.of(readToolResult(part.object("functionResponse")));
        }
        if (Stream.of("executableCode", "codeExecutionResult", "toolCall", "toolResponse")
                .anyMatch(part::has)) {
            return List.of(HostedToolSteps.asText(part));
        }
        if (part.has("inlineData") || part.has("fileData")) {
            return List.of(readMedia(part));
        }
        if (!part.has("text")) {
            part.rejectUnread();
        }
        // A stream may end in a part that holds only a signature.
        return List.of(new Part.Text(part.has(GeminiCodec.SIGNATURE_FIELD) ? text : part.requiredTextOrEmpty("text")));
    }

    private static Part readMedia(RequestFieldReader part) {
        if (part.has("inlineData")) {
            RequestFieldReader inline = part.object("inlineData");
            return MediaPartFactory.fromBase64(
                    inline.requiredText("mimeType"), inline.requiredText("data"), inline.text("displayName"));
        }
        RequestFieldReader file = part.object("fileData");
        String uri = file.requiredText("fileUri");
        String mediaType = file.text("mimeType");
        if (!uri.startsWith("http") || uri.startsWith(FILES_API) || mediaType.isEmpty()) {
            throw file.inexpressible("fileUri");
        }
        return new Part.Media(Modality.ofMediaType(mediaType), mediaType, "", uri, "");
    }

    private Part readToolResult(RequestFieldReader result) {
        String id = result.text("id");
        Optional<Part.ToolCall> call = pendingCalls.take(id, result.text("name"));
        JsonNode response = result.take("response");
        boolean error = response.size() == 1 && response.has("error");
        JsonNode value = response.size() == 1 && (error || response.has("output"))
                ? response.iterator().next()
                : response;
        List<Part> content =
                new ArrayList<>(List.of(new Part.Text(value.isString() ? value.stringValue() : value.toString())));
        result.list("parts").forEach(part -> content.add(readMedia(part)));
        return new Part.ToolResult(call.map(Part.ToolCall::id).orElse(id), content, error);
    }

    /**
     * The client runs {@code computerUse}, so it cannot be dropped. Any other member except the function declarations
     * is a hosted tool, and is reported as dropped.
     */
    private void readTool(RequestFieldReader tool) {
        tool.rejectIfPresent("computerUse");
        for (RequestFieldReader function : tool.list("functionDeclarations")) {
            ObjectNode schema = function.schema(function.has("parameters") ? "parameters" : "parametersJsonSchema");
            builder.addFunctionTool(
                    Tool.Name.of(function.requiredText("name")),
                    function.text("description"),
                    JsonSchemaConverter.fromGemini(schema),
                    false);
        }
    }

    private void readToolChoice(RequestFieldReader config) {
        List<String> names = config.texts("allowedFunctionNames");
        switch (config.text("mode").toUpperCase(Locale.ROOT)) {
            case "ANY" -> builder.setToolChoice(Tool.Mode.REQUIRED, names, "toolConfig");
            case "NONE" -> builder.setToolChoice(Tool.Mode.NONE, List.of(), "toolConfig");
            case "AUTO", "VALIDATED" -> builder.setToolChoice(Tool.Mode.AUTO, names, "toolConfig");
            case "", "MODE_UNSPECIFIED" -> {}
            default -> throw config.inexpressible("mode");
        }
    }

    private void readGenerationConfig(RequestFieldReader config) {
        if (config.integer("candidateCount", 1) > 1) {
            throw config.inexpressible("candidateCount");
        }
        if (!config.texts("responseModalities").stream().allMatch("text"::equalsIgnoreCase)) {
            throw config.inexpressible("responseModalities");
        }
        builder.readParameters(config, GeminiCodec.TUNING_PARAMETERS);
        builder.setReasoning(readReasoning(config));
        ObjectNode schema = JsonSchemaConverter.fromGemini(
                config.schema(config.has("responseSchema") ? "responseSchema" : "responseJsonSchema"));
        String mediaType = config.text("responseMimeType");
        if (!mediaType.matches("|text/plain|application/json")) {
            throw config.inexpressible("responseMimeType");
        }
        if (schema != null || mediaType.equals("application/json")) {
            builder.setFormat(new OutputFormat("", schema, true));
        }
    }
}
