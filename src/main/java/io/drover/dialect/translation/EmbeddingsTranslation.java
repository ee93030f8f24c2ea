package io.drover.dialect.translation;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.json.JsonTrees;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Translates one embeddings request between OpenAI's format and Gemini's, and translates its reply back. */
public final class EmbeddingsTranslation {
    /** The most texts that Gemini accepts in one request. */
    public static final int MAX_GEMINI_BATCH_SIZE = 100;

    /**
     * A reply is never parsed into a tree, but its vectors are copied three times: to strings, to a builder and to the
     * new reply.
     */
    public static final int HEAP_BYTES_PER_REPLY_BYTE = 3;

    private static final int UNSET = Integer.MIN_VALUE;

    private final Endpoint endpoint;
    private final String model;
    private final List<String> texts = new ArrayList<>();
    private int dimensions = UNSET;
    private boolean base64;

    public EmbeddingsTranslation(Endpoint endpoint, byte[] body, String model, DroppedFields dropped) {
        this.endpoint = endpoint;
        this.model = model;
        RequestFieldReader request =
                RequestFieldReader.root(JsonTrees.parseRequest(body), endpoint.dialect() == Dialect.GEMINI);
        request.ignore("model");
        if (endpoint.dialect() == Dialect.GEMINI) {
            (endpoint.operation() == Operation.EMBED ? List.of(request) : request.list("requests"))
                    .forEach(this::readGemini);
        } else {
            readOpenAi(request);
        }
        if (texts.isEmpty()) {
            throw FailureKind.BAD_REQUEST.because("The request has no text to embed.");
        }
        request.reportUnread(dropped);
    }

    /**
     * Splits an OpenAI request into requests that are small enough for Gemini. A small request is returned unchanged.
     * Each slice repeats the request's other members, which may be large, so a slice is built only when it is needed.
     */
    public static List<Supplier<byte[]>> split(byte[] body) {
        ObjectNode request = JsonTrees.parseRequest(body);
        List<JsonNode> inputs = request.path("input").valueStream().toList();
        if (inputs.size() <= MAX_GEMINI_BATCH_SIZE
                || !request.get("input").isArray()
                || !inputs.stream().allMatch(JsonNode::isString)) {
            return List.of(() -> body);
        }
        request.remove("input");
        byte[] template = Json.toBytes(request.put("input", 0));
        int inputOffset = template.length - "0}".length();
        List<Supplier<byte[]>> slices = new ArrayList<>();
        for (int start = 0; start < inputs.size(); start += MAX_GEMINI_BATCH_SIZE) {
            byte[] texts = Json.toBytes(Json.MAPPER
                    .createArrayNode()
                    .addAll(inputs.subList(start, Math.min(inputs.size(), start + MAX_GEMINI_BATCH_SIZE))));
            slices.add(() -> ByteBuffer.allocate(inputOffset + texts.length + 1)
                    .put(template, 0, inputOffset)
                    .put(texts)
                    .put((byte) '}')
                    .array());
        }
        return slices;
    }

    /**
     * Joins the replies to the requests from {@link #split}. Vectors are copied as text, because their trees would be
     * huge.
     */
    public static byte[] join(List<byte[]> replies, String model, long tokens) {
        ObjectNode whole = openAiReply(model, tokens);
        ArrayNode data = whole.withArrayProperty("data");
        for (byte[] reply : replies) {
            try (JsonCursor json = new JsonCursor(reply, 0, reply.length)) {
                json.onMember(
                        "data",
                        () -> json.forEachItem(
                                () -> json.onMember("embedding", () -> addEntry(data, json.rawValue()))));
            }
        }
        return Json.toBytes(whole);
    }

    public byte[] providerRequest() {
        ObjectNode request = Json.object();
        if (endpoint.dialect() == Dialect.GEMINI) {
            texts.forEach(
                    request.put("model", model).put("encoding_format", "float").putArray("input")::add);
            return Json.toBytes(dimensions == UNSET ? request : request.put("dimensions", dimensions));
        }
        for (String text : texts) {
            ObjectNode item = request.withArrayProperty("requests").addObject().put("model", "models/" + model);
            item.putObject("content").putArray("parts").addObject().put("text", text);
            if (dimensions != UNSET) {
                item.put("outputDimensionality", dimensions);
            }
        }
        return Json.toBytes(request);
    }

    public byte[] translateReply(byte[] reply, long tokens) {
        boolean fromGemini = endpoint.dialect() != Dialect.GEMINI;
        SortedMap<Long, String> vectors = new TreeMap<>();
        try (JsonCursor json = new JsonCursor(reply, 0, reply.length)) {
            json.onMember(
                    fromGemini ? "embeddings" : "data",
                    () -> json.forEachItem(() -> {
                        long[] index = {vectors.size()};
                        List<String> vector = new ArrayList<>(1);
                        json.forEachMember(name -> {
                            if (name.equals("index")) {
                                index[0] = json.asCount();
                            } else if (name.equals(fromGemini ? "values" : "embedding") && json.isArray()) {
                                vector.add(json.rawValue());
                            }
                        });
                        vector.forEach(found -> vectors.put(index[0], found));
                    }));
        }
        if (vectors.size() != texts.size()) {
            throw FailureKind.BAD_REPLY.because(
                    "It gave " + vectors.size() + " vectors for " + texts.size() + " texts.");
        }
        return Json.toBytes(fromGemini ? asOpenAi(vectors.values(), tokens) : asGemini(vectors.values()));
    }

    private void readOpenAi(RequestFieldReader request) {
        if (request.peek("input").valueStream().anyMatch(item -> item.isNumber() || item.isArray())) {
            throw FailureKind.INEXPRESSIBLE.because(
                    "input must be text, since token ids belong to one provider's tokenizer");
        }
        texts.addAll(request.texts("input"));
        dimensions = request.integer("dimensions", UNSET);
        String encoding = request.text("encoding_format");
        if (!encoding.matches("|float|base64")) {
            throw request.malformed("encoding_format", "must be float or base64");
        }
        base64 = encoding.equals("base64");
    }

    private void readGemini(RequestFieldReader request) {
        request.ignore("model");
        RequestFieldReader content = request.object("content");
        content.ignore("role");
        List<RequestFieldReader> parts = content.list("parts");
        parts.forEach(part -> part.rejectIfPresent("inlineData", "fileData"));
        int size = request.integer("outputDimensionality", UNSET);
        if (!texts.isEmpty() && size != dimensions) {
            throw FailureKind.INEXPRESSIBLE.because("outputDimensionality must be the same for every text");
        }
        dimensions = size;
        texts.add(parts.stream().map(part -> part.text("text")).collect(Collectors.joining("\n")));
    }

    private ObjectNode asOpenAi(Collection<String> vectors, long tokens) {
        ObjectNode reply = openAiReply(model, tokens);
        vectors.forEach(
                vector -> addEntry(reply.withArrayProperty("data"), base64 ? '"' + toBase64(vector) + '"' : vector));
        return reply;
    }

    private ObjectNode asGemini(Collection<String> vectors) {
        List<ObjectNode> all = vectors.stream()
                .map(vector -> Json.object().putRawValue("values", new RawValue(vector)))
                .toList();
        return endpoint.operation() == Operation.EMBED
                ? Json.object().set("embedding", all.get(0))
                : Json.object().set("embeddings", Json.MAPPER.createArrayNode().addAll(all));
    }

    private static String toBase64(String vector) {
        float[] values;
        try {
            values = Json.MAPPER.readValue(vector, float[].class);
        } catch (JacksonException e) {
            throw FailureKind.BAD_REPLY.because("It gave a vector that is not a list of numbers.");
        }
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    private static ObjectNode openAiReply(String model, long tokens) {
        ObjectNode reply = Json.object().put("object", "list").put("model", model);
        reply.putArray("data");
        reply.putObject("usage").put("prompt_tokens", tokens).put("total_tokens", tokens);
        return reply;
    }

    private static void addEntry(ArrayNode data, String vector) {
        data.add(Json.object()
                .put("object", "embedding")
                .put("index", data.size())
                .putRawValue("embedding", new RawValue(vector)));
    }
}
