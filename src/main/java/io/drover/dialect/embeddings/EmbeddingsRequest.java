package io.drover.dialect.embeddings;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An embeddings request in a neutral form.
 *
 * @param dimensions null to leave the size of the vectors to the model
 * @param taskType what the vectors are for, in Gemini's words; empty if the caller did not say
 * @param base64 whether the caller wants each vector as base64
 */
record EmbeddingsRequest(List<String> texts, @Nullable Integer dimensions, String taskType, boolean base64) {

    private static final int UNSET = Integer.MIN_VALUE;

    /** OpenAI has no such setting, so callers use the {@code input_type} of Cohere, Voyage and NVIDIA. */
    private static final Map<String, String> TASK_BY_INPUT_TYPE = Map.of(
            "search_query", "RETRIEVAL_QUERY",
            "query", "RETRIEVAL_QUERY",
            "search_document", "RETRIEVAL_DOCUMENT",
            "document", "RETRIEVAL_DOCUMENT",
            "passage", "RETRIEVAL_DOCUMENT",
            "classification", "CLASSIFICATION",
            "clustering", "CLUSTERING");

    /** @param readsTask whether the target can be told the task. If not, the task is reported as dropped. */
    static EmbeddingsRequest read(Endpoint endpoint, byte[] body, boolean readsTask, DroppedFields dropped) {
        boolean gemini = endpoint.dialect() == Dialect.GEMINI;
        RequestFieldReader fields = RequestFieldReader.root(JsonTrees.parseRequest(body), gemini);
        fields.ignore("model");
        EmbeddingsRequest request = gemini
                ? readGemini(
                        endpoint.operation() == Operation.EMBED ? List.of(fields) : fields.list("requests"), readsTask)
                : readOpenAi(fields, readsTask);
        if (request.texts.isEmpty()) {
            throw FailureKind.BAD_REQUEST.because("The request has no text to embed.");
        }
        fields.reportUnread(dropped);
        return request;
    }

    private static EmbeddingsRequest readOpenAi(RequestFieldReader request, boolean readsTask) {
        if (request.peek("input").valueStream().anyMatch(item -> item.isNumber() || item.isArray())) {
            throw FailureKind.INEXPRESSIBLE.because(
                    "input must be text, since token ids belong to one provider's tokenizer");
        }
        String encoding = request.text("encoding_format");
        if (!encoding.matches("|float|base64")) {
            throw request.malformed("encoding_format", "must be float or base64");
        }
        String task = readsTask
                ? TASK_BY_INPUT_TYPE.getOrDefault(request.peek("input_type").asString(""), "")
                : "";
        if (!task.isEmpty()) {
            request.ignore("input_type");
        }
        return new EmbeddingsRequest(
                request.texts("input"), sizeOrNull(request, "dimensions"), task, encoding.equals("base64"));
    }

    private static EmbeddingsRequest readGemini(List<RequestFieldReader> items, boolean readsTask) {
        return new EmbeddingsRequest(
                items.stream().map(EmbeddingsRequest::readGeminiText).toList(),
                commonValue(items, "outputDimensionality", EmbeddingsRequest::sizeOrNull),
                readsTask ? requireNonNullElse(commonValue(items, "taskType", RequestFieldReader::text), "") : "",
                false);
    }

    private static String readGeminiText(RequestFieldReader item) {
        item.ignore("model");
        RequestFieldReader content = item.object("content");
        content.ignore("role");
        List<RequestFieldReader> parts = content.list("parts");
        parts.forEach(part -> part.rejectIfPresent("inlineData", "fileData"));
        return parts.stream().map(part -> part.text("text")).collect(Collectors.joining("\n"));
    }

    private static <T> @Nullable T commonValue(
            List<RequestFieldReader> items, String name, BiFunction<RequestFieldReader, String, @Nullable T> reader) {
        List<T> values =
                items.stream().map(item -> reader.apply(item, name)).distinct().toList();
        if (values.size() > 1) {
            throw FailureKind.INEXPRESSIBLE.because(name + " must be the same for every text");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    private static @Nullable Integer sizeOrNull(RequestFieldReader holder, String name) {
        int size = holder.integer(name, UNSET);
        return size == UNSET ? null : size;
    }
}
