package io.drover.dialect.gemini;

import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class GeminiRequestReader {
    private static final String FILES_API = "https://generativelanguage.googleapis.com/";

    private final ConversationBuilder into;

    private PendingToolCalls unanswered = new PendingToolCalls(List.of());

    private int calls;

    GeminiRequestReader(ConversationBuilder into) {
        this.into = into;
    }

    void read(RequestFieldReader request) {
        request.ignore("model");
        request.refuse("cachedContent", "continuationToken");
        if (request.isText("systemInstruction")) {
            into.turn(Turn.Role.SYSTEM, List.of(new Part.Text(request.text("systemInstruction"))));
        } else {
            RequestFieldReader system = request.object("systemInstruction");
            system.ignore("role");
            into.turn(Turn.Role.SYSTEM, parts(system));
        }
        // The SDK's chat keeps each chunk of a streamed reply as a content of its own.
        List<Part> said = new ArrayList<>();
        for (RequestFieldReader content : request.list("contents")) {
            String role = content.text("role");
            if (!role.matches("|user|model|function|tool")) {
                throw content.inexpressible("role");
            }
            if (role.equals("model")) {
                content.list("parts").forEach(part -> modelPart(part, said));
            } else {
                endModelTurn(said);
                into.turn(Turn.Role.USER, parts(content));
            }
        }
        endModelTurn(said);
        request.list("tools").forEach(this::tool);
        choice(request.object("toolConfig").object("functionCallingConfig"));
        config(request.object("generationConfig"));
    }

    static @Nullable ReasoningOptions reasoning(RequestFieldReader config) {
        RequestFieldReader thinking = config.object("thinkingConfig");
        boolean shown = thinking.flag("includeThoughts");
        if (!shown && !thinking.has("thinkingBudget") && !thinking.has("thinkingLevel")) {
            return null;
        }
        long budget = thinking.count("thinkingBudget", -1);
        ReasoningEffort level = thinking.effort("thinkingLevel");
        return new ReasoningOptions(
                level != null || budget < 0 ? level : ReasoningEffort.ofBudget(budget),
                budget > 0 ? budget : null,
                shown,
                config.pathOf("thinkingConfig"));
    }

    private void endModelTurn(List<Part> said) {
        if (!said.isEmpty()) {
            List<Part> joined = new ArrayList<>();
            StringBuilder text = new StringBuilder();
            for (Part part : said) {
                if (part instanceof Part.Text piece) {
                    text.append(piece.text());
                } else {
                    joined.addAll(List.of(new Part.Text(text.toString()), part));
                    text.setLength(0);
                }
            }
            joined.add(new Part.Text(text.toString()));
            into.turn(Turn.Role.ASSISTANT, joined);
            unanswered = new PendingToolCalls(Part.all(said, Part.ToolCall.class));
            said.clear();
        }
    }

    /** Thoughts ride on a later part, and go back to where they were: before the text that precedes it. */
    private void modelPart(RequestFieldReader part, List<Part> said) {
        List<Part> thoughts = ReasoningEnvelope.unwrap(part.text(GeminiCodec.SIGNATURE));
        int at = said.size();
        while (!thoughts.isEmpty() && at > 0 && said.get(at - 1) instanceof Part.Text) {
            at--;
        }
        said.addAll(at, thoughts);
        said.addAll(part(part));
    }

    private List<Part> parts(RequestFieldReader content) {
        return content.list("parts").stream()
                .flatMap(part -> part(part).stream())
                .toList();
    }

    private List<Part> part(RequestFieldReader part) {
        part.ignore(GeminiCodec.SIGNATURE);
        String text = part.text("text");
        if (part.flag("thought")) {
            return List.of();
        }
        if (part.has("functionCall")) {
            RequestFieldReader call = part.object("functionCall");
            calls++;
            return List.of(new Part.ToolCall(
                    call.text("id").isEmpty() ? "call_" + calls : call.text("id"),
                    Tool.Name.of(call.required("name")),
                    call.object("args").takeAll().toString()));
        }
        if (part.has("functionResponse")) {
            return List.of(result(part.object("functionResponse")));
        }
        if (Stream.of("executableCode", "codeExecutionResult", "toolCall", "toolResponse")
                .anyMatch(part::has)) {
            return List.of(MediaParts.hostedStep(part));
        }
        if (part.has("inlineData") || part.has("fileData")) {
            return List.of(media(part));
        }
        if (!part.has("text")) {
            part.refuseRest();
        }
        // A stream may end in a part that holds a signature and nothing else.
        return List.of(new Part.Text(part.has(GeminiCodec.SIGNATURE) ? text : part.present("text")));
    }

    private static Part media(RequestFieldReader part) {
        if (part.has("inlineData")) {
            RequestFieldReader inline = part.object("inlineData");
            return MediaParts.inline(inline.required("mimeType"), inline.required("data"), inline.text("displayName"));
        }
        RequestFieldReader file = part.object("fileData");
        String uri = file.required("fileUri");
        String mediaType = file.text("mimeType");
        if (!uri.startsWith("http") || uri.startsWith(FILES_API) || mediaType.isEmpty()) {
            throw file.inexpressible("fileUri");
        }
        return new Part.Media(Modality.ofMediaType(mediaType), mediaType, "", uri, "");
    }

    private Part result(RequestFieldReader result) {
        String id = result.text("id");
        Optional<Part.ToolCall> call = unanswered.take(id, result.text("name"));
        JsonNode response = result.take("response");
        boolean error = response.size() == 1 && response.has("error");
        JsonNode value = response.size() == 1 && (error || response.has("output"))
                ? response.iterator().next()
                : response;
        List<Part> content =
                new ArrayList<>(List.of(new Part.Text(value.isString() ? value.stringValue() : value.toString())));
        result.list("parts").forEach(part -> content.add(media(part)));
        return new Part.ToolResult(call.map(Part.ToolCall::id).orElse(id), content, error);
    }

    /** The client runs {@code computerUse}. Every other member of a tool is a hosted one, and is left to be reported. */
    private void tool(RequestFieldReader tool) {
        tool.refuse("computerUse");
        for (RequestFieldReader function : tool.list("functionDeclarations")) {
            ObjectNode schema = function.schema(function.has("parameters") ? "parameters" : "parametersJsonSchema");
            into.function(
                    Tool.Name.of(function.required("name")),
                    function.text("description"),
                    JsonSchemaConverter.fromGemini(schema),
                    false);
        }
    }

    private void choice(RequestFieldReader config) {
        List<String> names = config.texts("allowedFunctionNames");
        switch (config.text("mode").toUpperCase(Locale.ROOT)) {
            case "ANY" -> into.choose(Tool.Mode.REQUIRED, names, "toolConfig");
            case "NONE" -> into.choose(Tool.Mode.NONE, List.of(), "toolConfig");
            case "AUTO", "VALIDATED" -> into.choose(Tool.Mode.AUTO, names, "toolConfig");
            case "", "MODE_UNSPECIFIED" -> {}
            default -> throw config.inexpressible("mode");
        }
    }

    private void config(RequestFieldReader config) {
        if (config.count("candidateCount", 1) > 1) {
            throw config.inexpressible("candidateCount");
        }
        if (!config.texts("responseModalities").stream().allMatch("text"::equalsIgnoreCase)) {
            throw config.inexpressible("responseModalities");
        }
        into.knobs(config, GeminiCodec.KNOBS);
        into.reasoning(reasoning(config));
        ObjectNode schema = JsonSchemaConverter.fromGemini(
                config.schema(config.has("responseSchema") ? "responseSchema" : "responseJsonSchema"));
        String mediaType = config.text("responseMimeType");
        if (!mediaType.matches("|text/plain|application/json")) {
            throw config.inexpressible("responseMimeType");
        }
        if (schema != null || mediaType.equals("application/json")) {
            into.format(new OutputFormat("", schema, true));
        }
    }
}
