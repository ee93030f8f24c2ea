package io.drover.dialect.chat;

import io.drover.dialect.codec.MediaSignatures;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts a Chat request between Mistral's own forms and the standard ones, which are OpenAI's. */
final class MistralForms {
    private MistralForms() {}

    /** Rewrites a request that one of Mistral's clients may have sent, for a server that is not Mistral. */
    static void toStandard(ObjectNode request, TargetProfile profile) {
        JsonTrees.rename(request, "random_seed", "seed");
        profile.drop(request, "safe_prompt");
        profile.drop(request, "prompt_mode");
        if (Json.text(request, "tool_choice").equals("any")) {
            request.put("tool_choice", "required");
        }
        addFunctionType(request.path("tool_choice"));
        toStandard(request.path("messages"), request.path("tools"));
    }

    /** Rewrites the lists of messages and tools in place. */
    static void toStandard(JsonNode messages, JsonNode tools) {
        addFunctionType(tools);
        for (ObjectNode message : JsonTrees.objectsIn(messages)) {
            // A last message of the assistant's is a prefill with or without this flag.
            message.remove("prefix");
            addFunctionType(message.path("tool_calls"));
            for (JsonNode call : message.path("tool_calls")) {
                if (call.path("function") instanceof ObjectNode function
                        && function.path("arguments").isObject()) {
                    function.put("arguments", function.get("arguments").toString());
                }
            }
            // Reasoning goes back only to the model that wrote it.
            if (message.path("content") instanceof ArrayNode parts && !parts.isEmpty()) {
                parts.removeIf(part -> Json.text(part, "type").equals("thinking"));
                JsonTrees.objectsIn(parts).forEach(MistralForms::partToStandard);
                if (parts.isEmpty()) {
                    message.put("content", "");
                }
            }
        }
    }

    /** Rewrites what Mistral refuses in a standard request. */
    static void fromStandard(ObjectNode request) {
        JsonTrees.rename(request, "seed", "random_seed");
        List<ObjectNode> messages = JsonTrees.objectsIn(request.path("messages"));
        for (ObjectNode message : messages) {
            if (!Json.text(message, "role").equals("tool")) {
                message.remove("name");
            }
            for (ObjectNode part : JsonTrees.objectsIn(message.path("content"))) {
                JsonNode file = part.path("file");
                if (file.has("file_data")) {
                    part.removeAll().put("type", "document_url").set("document_url", file.get("file_data"));
                    JsonTrees.putUnlessEmpty(part, "document_name", Json.text(file, "filename"));
                }
            }
        }
        if (!messages.isEmpty()
                && Json.text(messages.get(messages.size() - 1), "role").equals("assistant")) {
            messages.get(messages.size() - 1).put("prefix", true);
        }
    }

    /** Media at a web address is left as it is, because the standard forms have no place for an address. */
    private static void partToStandard(ObjectNode part) {
        if (part.path("image_url").isString()) {
            part.set("image_url", Json.object().set("url", part.get("image_url")));
        } else if (Json.text(part, "document_url").startsWith("data:")) {
            String name = Json.text(part, "document_name");
            ObjectNode file = Json.object()
                    .put("filename", name.isEmpty() ? "document.pdf" : name)
                    .set("file_data", part.get("document_url"));
            part.remove(List.of("document_url", "document_name"));
            part.put("type", "file").set("file", file);
        } else if (part.path("input_audio").isString()
                && !Json.text(part, "input_audio").startsWith("http")) {
            String audio = Json.text(part, "input_audio");
            String base64 = audio.substring(audio.indexOf(',') + 1);
            part.putObject("input_audio").put("data", base64).put("format", MediaSignatures.audioFormatOf(base64));
        }
    }

    private static void addFunctionType(JsonNode holders) {
        JsonTrees.objectsIn(holders).stream()
                .filter(holder -> holder.has("function") && !holder.hasNonNull("type"))
                .forEach(holder -> holder.put("type", "function"));
    }
}
