package io.drover.dialect.embeddings;

import io.drover.common.FailureKind;
import io.drover.dialect.Endpoint;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.json.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.List;
import tools.jackson.core.JacksonException;

/** Translates one embeddings request into a provider's format, and translates its reply back. */
public final class EmbeddingsTranslation {

    /**
     * A reply is never parsed into a tree, but its vectors are copied three times: to strings, to a builder and to the
     * new reply.
     */
    public static final int HEAP_BYTES_PER_REPLY_BYTE = 3;

    private final Endpoint endpoint;
    private final EmbeddingsFormat format;
    private final String model;
    private final EmbeddingsRequest request;

    /** @throws CallFailure if the request is malformed, or the format cannot express it */
    public EmbeddingsTranslation(
            Endpoint endpoint, byte[] body, EmbeddingsFormat format, String model, DroppedFields dropped) {
        this.endpoint = endpoint;
        this.format = format;
        this.model = model;
        this.request = EmbeddingsRequest.read(endpoint, body, format.takesTaskType(), dropped);
        if (request.texts().size() > format.maxTexts()) {
            throw FailureKind.INEXPRESSIBLE.because("it has more texts than its provider takes at once");
        }
    }

    public byte[] providerRequest() {
        return Json.toBytes(new EmbeddingsRequestWriter(request, model).write(format));
    }

    public byte[] translateReply(byte[] reply, long tokens) {
        List<String> vectors = format.readVectors(reply);
        if (vectors.size() != request.texts().size()) {
            throw FailureKind.BAD_REPLY.because("It gave " + vectors.size() + " vectors for "
                    + request.texts().size() + " texts.");
        }
        return EmbeddingsReplyWriter.write(
                endpoint,
                request.base64()
                        ? vectors.stream()
                                .map(vector -> '"' + toBase64(vector) + '"')
                                .toList()
                        : vectors,
                model,
                tokens);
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
}
