package io.drover.dialect.embeddings;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** Writes an embeddings request in a provider's format. */
record EmbeddingsRequestWriter(EmbeddingsRequest request, String model) {

    ObjectNode write(EmbeddingsFormat format) {
        return switch (format) {
            case OPENAI -> openAi();
            case GEMINI -> gemini();
            case VERTEX_PREDICT -> predict();
            case VERTEX_EMBED_CONTENT -> embedContent();
            case BEDROCK_TITAN -> withSize(Json.object().put("inputText", onlyText()), "dimensions");
            case BEDROCK_NOVA -> nova();
            case BEDROCK_COHERE -> cohere();
        };
    }

    private ObjectNode openAi() {
        ObjectNode body = Json.object().put("model", model).put("encoding_format", "float");
        return withSize(body.set("input", JsonTrees.stringArray(request.texts())), "dimensions");
    }

    private ObjectNode gemini() {
        ObjectNode body = Json.object();
        for (String text : request.texts()) {
            ObjectNode item = body.withArrayProperty("requests").addObject().put("model", "models/" + model);
            withGeminiSettings(item.set("content", contentOf(text)));
        }
        return body;
    }

    private ObjectNode predict() {
        ObjectNode body = Json.object();
        for (String text : request.texts()) {
            JsonTrees.putUnlessEmpty(
                    body.withArrayProperty("instances").addObject().put("content", text),
                    "task_type",
                    request.taskType());
        }
        JsonTrees.setUnlessEmpty(body, "parameters", withSize(Json.object(), "outputDimensionality"));
        return body;
    }

    private ObjectNode embedContent() {
        ObjectNode body = Json.object().set("content", contentOf(onlyText()));
        JsonTrees.setUnlessEmpty(body, "embedContentConfig", withGeminiSettings(Json.object()));
        return body;
    }

    private ObjectNode nova() {
        ObjectNode body = Json.object().put("taskType", "SINGLE_EMBEDDING");
        ObjectNode parameters = body.putObject("singleEmbeddingParams")
                .put("embeddingPurpose", purpose("GENERIC_RETRIEVAL", "GENERIC_INDEX"));
        withSize(parameters, "embeddingDimension")
                .putObject("text")
                .put("value", onlyText())
                .put("truncationMode", "NONE");
        return body;
    }

    private ObjectNode cohere() {
        ObjectNode body = Json.object().set("texts", JsonTrees.stringArray(request.texts()));
        body.put("input_type", purpose("search_query", "search_document").toLowerCase(Locale.ROOT));
        return withSize(body, "output_dimension");
    }

    /** Cohere and Nova require a purpose, and a text for which the caller named none is taken to be a document. */
    private String purpose(String query, String document) {
        return switch (request.taskType()) {
            case "CLASSIFICATION", "CLUSTERING" -> request.taskType();
            case "RETRIEVAL_QUERY", "CODE_RETRIEVAL_QUERY", "QUESTION_ANSWERING", "FACT_VERIFICATION" -> query;
            default -> document;
        };
    }

    private String onlyText() {
        return request.texts().get(0);
    }

    private ObjectNode withGeminiSettings(ObjectNode holder) {
        JsonTrees.putUnlessEmpty(holder, "taskType", request.taskType());
        return withSize(holder, "outputDimensionality");
    }

    private ObjectNode withSize(ObjectNode holder, String name) {
        return request.dimensions() == null ? holder : holder.put(name, request.dimensions());
    }

    private static ObjectNode contentOf(String text) {
        ObjectNode content = Json.object();
        content.putArray("parts").addObject().put("text", text);
        return content;
    }
}
