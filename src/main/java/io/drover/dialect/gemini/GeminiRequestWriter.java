package io.drover.dialect.gemini;

import io.drover.conversation.Conversation;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.Json;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class GeminiRequestWriter {
    /** The largest that every model with budgets takes. */
    private static final int LARGEST_BUDGET = 24_576;

    private static final int MOST_STOP_STRINGS = 5;

    private final Conversation conversation;
    private final TargetProfile profile;
    private final ToolNameMapper names;
    private final Map<String, String> calledNames = new HashMap<>();
    private final ObjectNode request = Json.object();

    GeminiRequestWriter(Conversation conversation, TargetProfile profile) {
        this.conversation = conversation;
        this.profile = profile;
        this.names = new ToolNameMapper(conversation.tools());
    }

    static void think(ObjectNode config, @Nullable ReasoningOptions reasoning, TargetProfile profile) {
        if (reasoning == null) {
            return;
        }
        ObjectNode thinking = Json.object();
        if (reasoning.shown()) {
            thinking.put("includeThoughts", true);
        }
        if (reasoning.effort() != null
                && (!reasoning.isOn() || profile.accepts().usesThinkingBudget(reasoning))) {
            thinking.put("thinkingBudget", Math.min(reasoning.budgetOrDefault(), LARGEST_BUDGET));
        } else if (reasoning.effort() != null) {
            thinking.put("thinkingLevel", reasoning.effort().name());
        }
        JsonTrees.setUnlessEmpty(config, "thinkingConfig", thinking);
    }

    ObjectNode request() {
        List<Turn> turns = conversation.turns();
        boolean hasSystem = turns.size() > 1 && turns.get(0).role() == Turn.Role.SYSTEM;
        if (hasSystem) {
            request.putObject("systemInstruction")
                    .putArray("parts")
                    .addAll(turns.get(0).parts().stream()
                            .map(GeminiRequestWriter::plain)
                            .toList());
        }
        for (Turn turn : turns.subList(hasSystem ? 1 : 0, turns.size())) {
            if (turn.role() == Turn.Role.ASSISTANT) {
                model(turn);
            } else {
                user(turn);
            }
        }
        ReasoningOptions reasoning = profile.reasoning(conversation.reasoning(), conversation.forcesTool());
        boolean thinks = profile.thinks(reasoning);
        tools(thinks);
        ObjectNode config = Json.object();
        profile.placeKnobs(conversation, thinks, (parameter, value) -> switch (parameter) {
            case STOP -> TargetProfile.placeStops(config, "stopSequences", value, MOST_STOP_STRINGS, stop -> true);
            // Gemini's seed has 32 bits.
            case SEED -> value.isInt() && TargetProfile.place(config, GeminiCodec.KNOBS, parameter, value);
            default -> TargetProfile.place(config, GeminiCodec.KNOBS, parameter, value);
        });
        think(config, reasoning, profile);
        OutputFormat format = conversation.format();
        if (format != null) {
            config.put("responseMimeType", "application/json");
            if (format.schema() != null && profile.accepts().outputSchema()) {
                config.set("responseJsonSchema", format.schema());
            }
        }
        JsonTrees.setUnlessEmpty(request, "generationConfig", config);
        return request;
    }

    /** Results have a turn to themselves. Their media, which not every model takes inside one, follow with the user's words. */
    private void user(Turn turn) {
        List<ObjectNode> results = new ArrayList<>();
        List<ObjectNode> rest = new ArrayList<>();
        for (Part part : turn.parts()) {
            if (part instanceof Part.ToolResult result) {
                ObjectNode response =
                        Json.object().put("id", result.callId()).put("name", calledNames.get(result.callId()));
                response.putObject("response").put(result.error() ? "error" : "output", Part.textOf(result.content()));
                results.add(Json.object().set("functionResponse", response));
                Part.all(result.content(), Part.Media.class).forEach(media -> rest.add(plain(media)));
            } else {
                rest.add(plain(part));
            }
        }
        content("user", results);
        content("user", rest);
    }

    /** A thought's state is the signature of the call after it. The first call of a step must have one. */
    private void model(Turn turn) {
        List<ObjectNode> parts = new ArrayList<>();
        String signature = GeminiCodec.NO_SIGNATURE;
        for (Part part : turn.parts()) {
            if (part instanceof Part.Reasoning thought) {
                signature = thought.state();
            } else if (part instanceof Part.ToolCall call) {
                calledNames.put(call.id(), names.wireName(call.name()));
                ObjectNode written = Json.object()
                        .set(
                                "functionCall",
                                Json.object()
                                        .put("id", call.id())
                                        .put("name", names.wireName(call.name()))
                                        .set("args", JsonTrees.arguments(call.arguments())));
                JsonTrees.putUnlessEmpty(written, GeminiCodec.SIGNATURE, signature);
                signature = "";
                parts.add(written);
            } else {
                parts.add(plain(part));
            }
        }
        content("model", parts);
    }

    private static ObjectNode plain(Part part) {
        if (!(part instanceof Part.Media media)) {
            return Json.object().put("text", ((Part.Text) part).text());
        }
        ObjectNode typed = Json.object().put("mimeType", media.mediaType());
        return media.url().isEmpty()
                ? Json.object().set("inlineData", typed.put("data", media.base64()))
                : Json.object().set("fileData", typed.put("fileUri", media.url()));
    }

    private void content(String role, List<ObjectNode> parts) {
        if (!parts.isEmpty()) {
            request.withArrayProperty("contents")
                    .addObject()
                    .put("role", role)
                    .putArray("parts")
                    .addAll(parts);
        }
    }

    private void tools(boolean thinks) {
        if (conversation.tools().isEmpty()) {
            return;
        }
        ArrayNode declarations = request.putArray("tools").addObject().putArray("functionDeclarations");
        for (Tool tool : conversation.tools()) {
            ObjectNode declaration = declarations.addObject().put("name", names.wireName(tool.name()));
            JsonTrees.putUnlessEmpty(declaration, "description", tool.description());
            if (tool.strict()) {
                profile.dropped().add("tools.strict");
            }
            // Unlike "parameters", this takes all of JSON Schema.
            declaration.set("parametersJsonSchema", tool.schema());
        }
        Tool.Choice choice = profile.toolChoice(conversation, thinks);
        if (choice != null) {
            ObjectNode config = request.putObject("toolConfig").putObject("functionCallingConfig");
            config.put(
                    "mode",
                    choice.mode() == Tool.Mode.REQUIRED ? "ANY" : choice.mode().name());
            if (choice.only() != null) {
                config.putArray("allowedFunctionNames").add(names.wireName(choice.only()));
            }
        }
    }
}
