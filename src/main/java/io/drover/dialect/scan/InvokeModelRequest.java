package io.drover.dialect.scan;

import static java.util.Objects.requireNonNull;

import io.drover.common.FailureKind;
import io.drover.dialect.Endpoint;
import io.drover.dialect.json.LazyJsonObject;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.StringNode;

/**
 * A request to Bedrock's InvokeModel, as the Messages request that it stands for.
 *
 * @param body the caller's members, with the model and the streaming that the path asks for
 * @param betas the betas that the body listed, which Messages takes in a header
 */
@SuppressWarnings("ArrayRecordComponent") // A request is never compared.
public record InvokeModelRequest(byte[] body, List<String> betas) {
    private static final String VERSION_FIELD = "anthropic_version";
    private static final String BETAS_FIELD = "anthropic_beta";
    private static final Pattern BETA = Pattern.compile("[\\w.-]+");
    private static final int MAX_BETAS_BYTES = 4096;

    /** @throws CallFailure if the body is not Anthropic's */
    public static InvokeModelRequest read(Endpoint endpoint, byte[] body) {
        // Only valid JSON can be edited, and the scanner explains what is wrong with any other.
        RequestScanner.scan(endpoint, body);
        LazyJsonObject request = new LazyJsonObject(body, InvokeModelRequest::checkSizeOfBetas);
        if (!request.remove(VERSION_FIELD) || !request.has("messages")) {
            throw FailureKind.BAD_REQUEST.because(
                    "On InvokeModel, Drover takes only Anthropic's Messages body, with \"anthropic_version\" and"
                            + " \"messages\". For other chat requests use Converse, and for embeddings /v1/embeddings.");
        }
        List<String> betas = betasIn(request.get(BETAS_FIELD));
        request.remove(BETAS_FIELD);
        request.set("model", StringNode.valueOf(requireNonNull(endpoint.model())));
        request.remove("stream");
        if (endpoint.stream()) {
            request.set("stream", BooleanNode.TRUE);
        }
        return new InvokeModelRequest(request.toBytes(), betas);
    }

    private static List<String> betasIn(JsonNode list) {
        List<String> betas = list.valueStream().map(beta -> beta.asString("")).toList();
        if (!(list.isArray() || list.isMissingNode() || list.isNull())
                || !betas.stream().allMatch(BETA.asMatchPredicate())) {
            throw FailureKind.BAD_REQUEST.because("\"anthropic_beta\" must be a list of the names of betas.");
        }
        return betas;
    }

    private static void checkSizeOfBetas(byte[] json) {
        if (json.length > MAX_BETAS_BYTES) {
            throw FailureKind.BAD_REQUEST.because("\"anthropic_beta\" may be 4 KB long at most.");
        }
    }
}
