package io.drover.dialect.eventstream;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Gives a failure the name and the body from which AWS's SDKs raise one of Bedrock's exceptions. */
public final class BedrockExceptions {
    /** Agents shorten their history on these words. Claude Code looks for Anthropic's, and others for Bedrock's. */
    private static final List<String> PROMPT_TOO_LONG_PHRASES =
            List.of("prompt is too long", "Input is too long for requested model");

    private BedrockExceptions() {}

    /** Returns the value of {@code x-amzn-ErrorType} for a reply with this status. */
    public static String nameOf(int status) {
        return switch (status) {
            case 401 -> "UnrecognizedClientException";
            case 402 -> "ServiceQuotaExceededException";
            case 403 -> "AccessDeniedException";
            case 404 -> "ResourceNotFoundException";
            case 408 -> "RequestTimeoutException";
            case 429 -> "ThrottlingException";
            case 502 -> "ModelErrorException";
            case 503 -> "ServiceUnavailableException";
            case 504 -> "ModelTimeoutException";
            default -> status < 500 ? "ValidationException" : "InternalServerException";
        };
    }

    /** These are the only exceptions that both of Bedrock's streams declare. */
    static String nameInStream(CallFailure failure) {
        int status = failure.kind().status();
        return switch (status) {
            case 429 -> "throttlingException";
            case 500 -> "internalServerException";
            case 503 -> "serviceUnavailableException";
            default -> status < 500 ? "validationException" : "modelStreamErrorException";
        };
    }

    public static ObjectNode bodyOf(CallFailure failure) {
        String message = failure.getMessage();
        if (failure.kind() == FailureKind.PROMPT_TOO_LONG) {
            for (String phrase : PROMPT_TOO_LONG_PHRASES) {
                message = message.contains(phrase) ? message : phrase + ": " + message;
            }
        }
        return Json.object().put("message", message);
    }
}
