package io.drover.provider.vertex;

import io.drover.common.Operation;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.provider.spi.OutgoingRequest;
import io.drover.provider.spi.RequestEditor;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes a request for the Gemini API into the form in which Vertex takes it. */
record VertexGeminiEditor(Operation operation) implements RequestEditor {

    private static final List<String> COUNTED_MEMBERS =
            List.of("contents", "systemInstruction", "tools", "generationConfig");

    @Override
    public void edit(OutgoingRequest request) {
        LazyJsonObject body = request.body();
        if (operation == Operation.COUNT_TOKENS) {
            unwrapCountedRequest(body);
        }
        body.remove("model");
        JsonTrees.objectsIn(body.get("contents")).forEach(content -> editContent(content, request));
        request.dropFrom(List.of(body.get("toolConfig")), "toolConfig", "includeServerSideToolInvocations");
        if (body.getIfMentions("tools", "fileSearch") instanceof ArrayNode tools) {
            request.dropFrom(JsonTrees.objectsIn(tools), "tools", "fileSearch");
            tools.removeIf(JsonNode::isEmpty);
        }
        moveTierToHeaders(request);
    }

    /**
     * Vertex pairs calls with their results by order, and has refused the ids that Google's SDKs give them. It is known to
     * have answered requests that have ids under the names in snake case, so those stay as the caller wrote them.
     */
    private static void editContent(ObjectNode content, OutgoingRequest request) {
        if (Json.text(content, "role").isEmpty()) {
            content.put("role", "user");
        }
        List<ObjectNode> parts = JsonTrees.objectsIn(content.path("parts"));
        request.dropFrom(parts, "contents.parts", "partMetadata");
        for (ObjectNode part : parts) {
            for (String use : List.of("functionCall", "functionResponse")) {
                if (part.path(use) instanceof ObjectNode holder) {
                    holder.remove("id");
                }
            }
        }
    }

    private static void unwrapCountedRequest(LazyJsonObject body) {
        for (String wrapper : List.of("generateContentRequest", "generate_content_request")) {
            if (body.get(wrapper) instanceof ObjectNode counted) {
                body.retain();
                COUNTED_MEMBERS.stream()
                        .map(name -> RequestFieldReader.actualName(counted, name))
                        .filter(counted::has)
                        .forEach(name -> body.set(name, counted.get(name)));
            }
        }
    }

    private static void moveTierToHeaders(OutgoingRequest request) {
        for (String name : List.of("serviceTier", "service_tier")) {
            String tier = request.body().get(name).asString("").toLowerCase(Locale.ROOT);
            request.body().remove(name);
            if (tier.equals("flex") || tier.equals("priority")) {
                request.headers().putIfAbsent("x-vertex-ai-llm-request-type", "shared");
                request.headers().putIfAbsent("x-vertex-ai-llm-shared-request-type", tier);
            }
        }
    }
}
